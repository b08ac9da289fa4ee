#pragma once

#include <bit>
#include <myriad/error.hpp>
#include <random>

#include "render/forward/fills.hpp"
#include "render/forward/program.hpp"

// The variants of the shaders that are tested, natively and in a browser.
namespace myriad::test::variants {

using namespace render;

inline constexpr std::uint32_t feature_count = std::bit_width(feature::own_surface);
inline constexpr std::array attributes{&VertexFormat::normals, &VertexFormat::tangents, &VertexFormat::uv0,
                                       &VertexFormat::uv1,     &VertexFormat::colors,   &VertexFormat::custom0,
                                       &VertexFormat::custom1};
inline constexpr std::array options{&OutputKey::multisampled, &OutputKey::hdr,          &OutputKey::surface,
                                    &OutputKey::motion,       &OutputKey::lamps,        &OutputKey::clusters,
                                    &OutputKey::sun_shadows,  &OutputKey::lamp_shadows, &OutputKey::environment,
                                    &OutputKey::fog,          &OutputKey::sections};

/// A bit for each of `attributes`, and for each of `options`.
template <class Key, std::size_t Count>
Key with_flags(Key key, const std::array<bool Key::*, Count>& flags, std::uint32_t bits) {
  for (std::size_t index = 0; index < Count; ++index) {
    key.*flags.at(index) = ((bits >> index) & 1U) != 0;
  }
  return key;
}

inline OutputKey color_output(std::uint32_t bits) {
  OutputKey output =
      with_flags(OutputKey{.color = gpu::Format::rgba8_srgb, .depth = gpu::Format::depth32}, options, bits);
  output.surface = output.surface || output.motion;
  return output;
}

/// The pass of that purpose in a frame with this output.
inline OutputKey pass_of(Purpose purpose, OutputKey frame) {
  switch (purpose) {
    case Purpose::data:
      return {.purpose = purpose, .color = gpu::Format::rgba32_uint, .depth = frame.depth, .sections = frame.sections};
    case Purpose::shadow:
      return {.purpose = purpose, .depth = frame.depth, .sections = frame.sections};
    case Purpose::solid_counts:
      return solid_counts_output(frame);
    case Purpose::solid_owners:
      return {.purpose = purpose, .color = gpu::Format::rgba32_uint, .depth = frame.depth, .sections = true};
    default:
      frame.purpose = purpose;
      return frame;
  }
}

struct Builder {
  explicit Builder(const Device& device) : cache{gpu::Context::of(device)} {}

  /// After making of `key` what the renderer could ask for in this pass.
  void build(PipelineKey key, const OutputKey& output) {
    key.features |= key.has(feature::dispersion) ? feature::volume : 0;
    key.features |= key.has(feature::volume) ? feature::transmission : 0;
    key.unlit = key.unlit || key.topology != Topology::triangles;
    if (key.unlit) {
      key.features &= feature::of_users;
    } else if (key.has(feature::catches_shadows)) {
      key.features &= feature::of_users | feature::catches_shadows;
    }
    if (key.has(feature::catches_shadows) || output.purpose == Purpose::weighted) {
      key.alpha_mode = AlphaMode::blended;
    }
    if (output.purpose >= Purpose::shadow) {
      if (output.purpose > Purpose::shadow || !key.casts_shadows()) {
        key.alpha_mode = AlphaMode::opaque;
        key.translucent = false;
        key.features &= feature::unshaded;
      }
      key = BatchKey{key}.for_depth().pipeline;
    }
    key.pulled = key.pulled && key.topology == Topology::triangles;
    std::ignore = drop_excess_maps(key.maps);
    attempt("features " + std::to_string(key.features) + ", maps " + std::to_string(key.maps), output,
            [&] { return program.pipeline(key, output); });
  }

  void build(Fill fill, const OutputKey& output) {
    attempt("a fill", output, [&] { return fill_pipeline(cache, fill, output); });
  }

  void attempt(const std::string& what, const OutputKey& output, const auto& make) {
    try {
      built += make() ? 1 : 0;
    } catch (const Error& error) {
      failures += what + ", output " + std::to_string(output.variant()) + ": " + error.what() + "\n";
    }
  }

  int built = 0;
  std::string failures;
  PipelineCache cache;
  Program program{cache,
                  "fn displace(in: VertexInput) -> Displaced {"
                  "  return Displaced(sample_map_level(DATA_MAP0, in.uv1, 0.0).xyz + in.custom0.xyz, in.normal); }"
                  "fn surface(in: SurfaceInput, given: Surface) -> Surface {"
                  "  var out = given; out.base_color *= sample_map(COLOR_MAP0, in.uv0) * in.custom1; return out; }"};
};

inline void each_feature_alone(Builder& builder) {
  for (std::uint32_t bit = 0; bit < feature_count; ++bit) {
    builder.build({.features = static_cast<std::uint16_t>(1U << bit)}, color_output(0));
  }
  for (std::uint32_t bit = 0; bit < attributes.size(); ++bit) {
    builder.build({.maps = map_bit(&MaterialDesc::normal_map), .format = with_flags({}, attributes, 1U << bit)},
                  color_output(0));
  }
  for (std::uint32_t bit = 0; bit < options.size(); ++bit) {
    builder.build({}, color_output(1U << bit));
  }
}

inline void all_features_in_every_pass(Builder& builder) {
  const PipelineKey all{.alpha_mode = AlphaMode::masked,
                        .mirrored = true,
                        .features = ((1U << feature_count) - 1) & ~feature::catches_shadows,
                        .maps = (1U << material_maps.size()) - 1,
                        .format = with_flags({}, attributes, ~0U)};
  PipelineKey pulled = all;
  pulled.pulled = true;
  for (int purpose = 0; purpose <= static_cast<int>(Purpose::solid_owners); ++purpose) {
    const OutputKey output = pass_of(static_cast<Purpose>(purpose), color_output(~0U));
    builder.build(all, output);
    builder.build(pulled, output);
  }
}

inline void sample_of_mixes(Builder& builder) {
  std::mt19937 random{4};  // NOLINT(bugprone-random-generator-seed): the same sample every time
  const auto bits = [&] { return static_cast<std::uint32_t>(random()); };
  const auto one_in = [&](std::uint32_t count) { return bits() % count == 0; };
  const auto sparse = [&](std::size_t width) {
    const std::uint32_t half = bits() & ((1U << width) - 1);
    return half & bits();
  };
  for (int count = 0; count < 200; ++count) {
    const PipelineKey key{.alpha_mode = static_cast<AlphaMode>(bits() % 4),
                          .translucent = one_in(4),
                          .cull = static_cast<CullMode>(bits() % 3),
                          .mirrored = one_in(2),
                          .unlit = one_in(6),
                          .features = static_cast<std::uint16_t>(sparse(feature_count)),
                          .maps = one_in(3) ? 0 : sparse(material_maps.size()),
                          .topology = one_in(8) ? Topology::lines : Topology::triangles,
                          .format = with_flags({}, attributes, bits()),
                          .pulled = count % 2 == 0};
    OutputKey output = color_output(bits());
    output.tone_map = static_cast<ToneMap>(bits() % 4);
    if (one_in(8)) {
      output = {.color = output.color, .depth = output.depth, .debug = static_cast<DebugView>(1 + (bits() % 5))};
    } else if (one_in(2)) {
      output = pass_of(static_cast<Purpose>(1 + (bits() % 5)), output);
    }
    builder.build(key, output);
  }
}

inline void fills(Builder& builder) {
  std::vector<OutputKey> outputs{color_output(~0U)};
  for (std::uint32_t bit = 0; bit < options.size(); ++bit) {
    outputs.push_back(color_output(1U << bit));
  }
  for (const OutputKey& output : outputs) {
    for (const Fill fill : {Fill::background, Fill::gradient_sky, Fill::environment_sky, Fill::average, Fill::caps}) {
      if (fill != Fill::environment_sky || output.environment) {
        builder.build(fill, output);
      }
    }
  }
  builder.build(Fill::caps, pass_of(Purpose::data, outputs[0]));
}

}  // namespace myriad::test::variants
