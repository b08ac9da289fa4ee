#include "render/forward/output_key.hpp"

namespace myriad::render {

using gpu::Blend;
using gpu::Slot;
using gpu::Stage;

const Layout depth_frame_layout{{Slot::offset_uniform, Stage::all}, {Slot::read, Stage::all}, {Slot::read, Stage::all}};

namespace {

/// With the same numbers as the others, and no more buffers than it needs.
Layout atlas_layout(bool shaded, bool shadowed, bool curved) {
  Layout entries(3, {Slot::read});
  const auto add = [&](bool used, std::initializer_list<Slot> slots) {
    std::ranges::for_each(slots, [&](Slot slot) { entries.push_back({used ? slot : Slot::unused}); });
  };
  add(shaded, {Slot::read, Slot::texture, Slot::sampler, Slot::uniform, Slot::cube, Slot::cube, Slot::unused});
  add(shadowed, {Slot::read, Slot::texels, Slot::unused, Slot::unused, Slot::read});
  add(curved, {Slot::read});
  return entries;
}

}  // namespace

const Layout& frame_layout(const OutputKey& output) {
  if (output.atlas) {
    static const std::array layouts{atlas_layout(false, false, false), atlas_layout(true, false, false),
                                    atlas_layout(true, true, false),   atlas_layout(false, false, true),
                                    atlas_layout(true, false, true),   atlas_layout(true, true, true)};
    return layouts.at((output.purpose == Purpose::color ? 1U : 0U) +
                      (output.sun_shadows || output.lamp_shadows ? 1U : 0U) + (output.curved ? 3U : 0U));
  }
  const auto layout_of = [](Slot maps, bool clustered) {
    Layout entries = depth_frame_layout;
    const auto add = [&](std::initializer_list<Slot> slots, Stage stage = Stage::fragment_and_compute) {
      std::ranges::for_each(slots, [&](Slot slot) { entries.push_back({slot, stage}); });
    };
    add({Slot::read, Slot::texture, Slot::sampler});  // lamps and the BRDF table
    add({Slot::uniform, Slot::cube, Slot::cube});     // surroundings
    // Kernels that need no clusters get the binding back: the default limits give them only eight buffers.
    add({Slot::read}, clustered ? Stage::fragment_and_compute : Stage::fragment);
    add({Slot::uniform, maps, Slot::comparison_sampler});  // shadows
    add({Slot::texture});                                  // what is behind glass
    return entries;
  };
  static const std::array layouts{layout_of(Slot::depth_array, false), layout_of(Slot::texel_array, false),
                                  layout_of(Slot::depth_array, true), layout_of(Slot::texel_array, true)};
  return layouts.at((output.float_shadows ? 1U : 0U) + (output.clusters ? 2U : 0U));
}

const Layout objects_layout(5, {Slot::read, Stage::vertex});

std::string_view curve_define(ToneMap curve) {
  constexpr std::array names{"NEUTRAL", "ACES", "AGX", "NO_CURVE"};
  return names.at(static_cast<std::size_t>(curve));
}

std::uint64_t OutputKey::variant() const {
  std::uint64_t bits = 0;
  for (const bool flag :
       {multisampled, encodes, hdr, surface, motion, lamps, clusters, sun_shadows, lamp_shadows, float_shadows,
        environment, fog, sections, dithered, light_layers, more_data, atlas, curved}) {
    bits = (bits << 1U) | (flag ? 1U : 0U);
  }
  const auto byte = [](auto choice) { return static_cast<std::uint8_t>(choice); };
  for (const std::uint8_t choice : {byte(purpose), byte(color), byte(depth), byte(tone_map), byte(debug)}) {
    bits = (bits << 6U) | choice;  // no target's format is a compressed one
  }
  return bits << 8U;
}

gpu::Defines OutputKey::defines(bool shaded) const {
  return defines_where({{"DATA", purpose == Purpose::data || purpose == Purpose::solid_owners},
                        {"WEIGHTED", purpose == Purpose::weighted},
                        {"MORE_DATA", more_data},
                        {"ATLAS", atlas},
                        {"CURVED", curved},
                        {"LIGHT_LAYERS", shaded && light_layers},
                        {"ENCODE", encodes},
                        {"HDR", hdr && purpose == Purpose::color},
                        {"SURFACE_TARGET", surface},
                        {"SHADED", shaded},
                        {curve_define(tone_map), shaded},
                        {"LAMPS", shaded && lamps},
                        {"CLUSTERS", shaded && clusters},
                        {"SUN_SHADOWS", shaded && sun_shadows},
                        {"LAMP_SHADOWS", shaded && lamp_shadows},
                        {"FLOAT_SHADOWS", shaded && float_shadows},
                        {"ENVIRONMENT", shaded && environment}});
}

OutputKey shadow_output(const ViewSettings& settings, bool dithered) {
  return {.purpose = Purpose::shadow,
          .depth = gpu::Format::depth32,
          .sections = !settings.sections.empty(),
          .dithered = dithered};
}

OutputKey solid_counts_output(const OutputKey& frame) {
  return {.purpose = Purpose::solid_counts,
          .color = gpu::Format::rgba16_float,
          .multisampled = frame.multisampled,
          .sections = true};
}

void set_targets(gpu::RenderPipelineDesc& desc, const OutputKey& output, Mixing mixing) {
  const bool replaces = mixing == Mixing::replaces;
  desc.color = output.color;
  desc.depth = output.depth;
  desc.samples = output.samples();
  desc.blend = replaces ? Blend::replace : Blend::over;
  if (output.purpose == Purpose::weighted) {
    desc.color = light_format;
    desc.blend = Blend::add;
    desc.more_colors.push_back({revealed_format, Blend::over});
  } else if (output.hdr) {
    desc.more_colors.push_back({light_format, mixing == Mixing::blends_unlit ? Blend::uncover : desc.blend});
  }
  if (output.surface) {
    desc.more_colors.push_back({surface_format, replaces ? Blend::replace : Blend::most_blue});
  }
}

}  // namespace myriad::render
