#include "render/surroundings/prefilter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/matrix_float3x4.hpp>

#include "base/parallel.hpp"
#include "math/cube_faces.hpp"
#include "render/surroundings/panorama_faces.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

const Layout convolve_layout{{Slot::read}, {Slot::cube}, {Slot::sampler}, {Slot::rgba16_float_output}};
const Kernel convolve_kernel{"prefilter.wgsl", "convolve", {&convolve_layout}};

constexpr float pi = std::numbers::pi_v<float>;
constexpr std::uint32_t least_side = 128;
constexpr std::uint32_t most_side = 2048;
constexpr std::uint32_t most_reflection_side = 512;
constexpr std::uint32_t convolved_mips = 4;
constexpr std::uint32_t most_convolved_side = 128;

/// Of the mip that lies `steps` before the last. See `reflection_mip` in surroundings.wgsl.
float roughness_of(std::uint32_t steps) { return 1 - std::sqrt(static_cast<float>(steps) / 4.4F); }

std::uint32_t mips_between(std::uint32_t side, std::uint32_t last_side) {
  return static_cast<std::uint32_t>(std::bit_width(side / last_side));
}

/// Tap in prefilter.wgsl.
struct Tap {
  Vec3 direction{0};
  float weight = 0;
  float mip = 0;
  Vec3 padding{0};
};
static_assert(sizeof(Tap) == 32);

/// The part of GGX times the cosine that lies between two angles from the mirror direction, with the eye on the normal
/// (Karis, "Real Shading in Unreal Engine 4", 2013), and its mean angle.
std::pair<float, float> ring_mass(float alpha, float inner, float outer) {
  constexpr int steps = 16;
  float mass = 0;
  float moment = 0;
  for (int step = 0; step < steps; ++step) {
    const float angle = std::lerp(inner, outer, (static_cast<float>(step) + 0.5F) / steps);
    const float spread = std::lerp(alpha * alpha, 1.F, std::pow(std::sin(angle / 2), 2.F));
    const float density = std::sin(angle) * std::cos(angle) / (spread * spread);
    mass += density;
    moment += density * angle;
  }
  return {mass * (outer - inner), moment / mass};
}

/// Rings of taps that widen outward, each reading a mip whose texels overlap its neighbours'. Unlike importance
/// sampling this leaves no gaps in the lobe's tail, where a small sun would show as dots.
std::vector<Tap> lobe_taps(float alpha, float spacing, std::uint32_t source_side) {
  constexpr float overlap = 1.2F;
  std::vector<Tap> taps;
  float total = 0;
  for (float inner = 0; inner < pi / 2;) {
    const float width = spacing * std::min(std::max(alpha, inner), 0.25F / std::sqrt(alpha));
    const float outer = std::min(inner + width, pi / 2);
    const auto [mass, angle] = ring_mass(alpha, inner, outer);
    const auto count = static_cast<int>(std::ceil(2 * pi * std::sin(angle) / width));
    const auto stagger = static_cast<float>(taps.size());
    for (int index = 0; index < count; ++index) {
      const float turn = stagger + (2 * pi * static_cast<float>(index) / static_cast<float>(count));
      taps.push_back({.direction = {std::sin(angle) * Vec2{std::cos(turn), std::sin(turn)}, std::cos(angle)},
                      .weight = mass / static_cast<float>(count),
                      .mip = std::log2(overlap * width * static_cast<float>(source_side) / 2)});
    }
    total += mass;
    inner = outer;
  }
  for (Tap& tap : taps) {
    tap.weight /= total;
  }
  return taps;
}

/// For values from 0 to the largest half float.
std::uint64_t half_bits(float value) { return (std::bit_cast<std::uint32_t>(value * 0x1p-112F) + 0x1000U) >> 13U; }

float brightest(const HdrImage& image) {
  float peak = 0;
  for (const Vec3& pixel : image.pixels) {
    peak = std::max(peak, std::max({pixel.x, pixel.y, pixel.z}));
  }
  return peak;
}

class Prefilter {
 public:
  Prefilter(Kit& kit, JobRunner& jobs, gpu::Commands& commands) : kit_{kit}, jobs_{jobs}, commands_{commands} {}

  EnvironmentCubes run(const Panorama& panorama) {
    float peak = 1e-20F;
    for (const HdrImage& image : panorama.images()) {
      peak = std::max(peak, brightest(image));
    }
    const std::uint32_t side = std::clamp(cube_side(panorama), least_side, most_side);
    const std::uint32_t reflection_side = std::min(side, most_reflection_side);
    const std::uint32_t first_convolved = std::min(reflection_side / 2, most_convolved_side);
    const std::uint32_t roughest_side = first_convolved >> (convolved_mips - 1);
    cubes_ = {.backdrop = create_cube(kit_.context(), side, mips_between(side, 2)),
              .reflections = create_cube(kit_.context(), reflection_side, mips_between(reflection_side, roughest_side)),
              .scale = std::ldexp(1.F, std::ilogb(peak) - 14)};

    // Where no direction far outshines the rest, a third of the taps is as smooth.
    constexpr float gentle_contrast = 32;
    const float spacing = peak < gentle_contrast * upload(panorama) ? 0.9F : 0.5F;
    for (std::uint32_t steps = 0; steps < convolved_mips; ++steps) {
      const float roughness = roughness_of(steps);
      convolve(lobe_taps(roughness * roughness, spacing, side), cubes_.reflections.desc.mips - 1 - steps);
    }
    return std::move(cubes_);
  }

 private:
  /// Fills all that is not convolved. Returns about the mean radiance.
  float upload(const Panorama& panorama) {
    const gpu::TextureDesc& desc = cubes_.backdrop.desc;
    std::vector<gpu::Texture> carriers(desc.mips);
    float mean = 0;
    for (std::uint32_t face = 0; face < cube_face_count; ++face) {
      HdrImage image = cube_face(panorama, face, desc.size.width, jobs_);
      for (std::uint32_t mip = 0; mip < desc.mips; ++mip) {
        carry(image, carriers[mip]);
        commands_.copy(carriers[mip], {}, cubes_.backdrop, {.mip = mip, .layer = face});
        const gpu::TextureDesc& reflections = cubes_.reflections.desc;
        const std::uint32_t through = mips_between(reflections.size.width, image.width);
        if (through > 0 && through <= reflections.mips - convolved_mips) {
          commands_.copy(carriers[mip], {}, cubes_.reflections, {.mip = through - 1, .layer = face});
        }
        image = halve_face(image, jobs_);
      }
      mean += brightest(image) / cube_face_count;
    }
    return mean;
  }

  /// Puts the image into a plain texture, from which any mip of a cube can be filled.
  void carry(const HdrImage& image, gpu::Texture& carrier) {
    if (!carrier.handle) {
      carrier = kit_.context().create_texture(
          {.size = {image.width, image.height}, .format = gpu::Format::rgba16_float}, "a face of the environment");
    }
    std::vector<std::uint64_t> texels(image.pixels.size());
    const float inverse_scale = 1 / cubes_.scale;
    parallel_for(jobs_, texels.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        const Vec3 stored = glm::max(Vec3{0}, image.pixels[index] * inverse_scale);
        texels[index] = half_bits(stored.x) | half_bits(stored.y) << 16U | half_bits(stored.z) << 32U;
      }
    });
    commands_.write(carrier, std::as_bytes(std::span{texels}));
  }

  void convolve(std::span<const Tap> taps, std::uint32_t mip) {
    std::array<glm::mat3x4, cube_face_count> face_axes{};
    for (std::uint32_t face = 0; face < cube_face_count; ++face) {
      face_axes[face] = glm::mat3x4{cube_face_axes(face)};
    }
    static_assert(sizeof face_axes % sizeof(Tap) == 0);
    const gpu::Buffer lobe =
        kit_.context().create_buffer(sizeof face_axes + taps.size_bytes(), gpu::use::storage, "a lobe");
    commands_.write(lobe, face_axes);
    commands_.write(lobe, sizeof face_axes / sizeof(Tap), taps);

    const std::uint32_t side = cubes_.reflections.desc.size.width >> mip;
    const gpu::Texture sheet = kit_.context().create_texture(
        {.size = {3 * side, 2 * side}, .format = gpu::Format::rgba16_float, .storage = true}, "blurred reflections");
    {
      constexpr std::uint32_t tile_side = 8;
      const gpu::SamplerState& trilinear = kit_.sampler({.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp});
      gpu::CachedBindGroup group;
      gpu::ComputePass pass = commands_.compute({});
      pass.bind(0, kit_.group(group, convolve_layout, {lobe, cubes_.backdrop.view, trilinear, sheet.view}));
      pass.dispatch(kit_.pipeline(convolve_kernel), 3 * side / tile_side, 2 * side / tile_side);
    }
    for (std::uint32_t face = 0; face < cube_face_count; ++face) {
      commands_.copy(sheet, {.x = face % 3 * side, .y = face / 3 * side}, cubes_.reflections,
                     {.mip = mip, .layer = face});
    }
  }

  Kit& kit_;
  JobRunner& jobs_;
  gpu::Commands& commands_;
  EnvironmentCubes cubes_;
};

}  // namespace

EnvironmentCubes prefilter(const Panorama& panorama, Kit& kit, JobRunner& jobs, gpu::Commands& commands) {
  return Prefilter{kit, jobs, commands}.run(panorama);
}

gpu::Texture create_cube(gpu::Context& context, std::uint32_t side, std::uint32_t mips) {
  return context.create_texture({.size = {side, side},
                                 .format = gpu::Format::rgba16_float,
                                 .mips = mips,
                                 .layers = cube_face_count,
                                 .cube = true},
                                "the environment");
}

}  // namespace myriad::render
