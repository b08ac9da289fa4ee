#include "render/surroundings/prefilter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/matrix_float3x4.hpp>

#include "base/parallel.hpp"
#include "math/cube_faces.hpp"
#include "render/surroundings/lobes.hpp"
#include "render/surroundings/panorama_faces.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

const Layout convolve_layout{
    {Slot::read, gpu::Stage::fragment}, {Slot::cube, gpu::Stage::fragment}, {Slot::sampler, gpu::Stage::fragment}};

constexpr std::uint32_t least_side = 128;  // and that of the cube that is convolved
constexpr std::uint32_t most_side = 2048;
constexpr std::uint32_t most_reflection_side = 512;
constexpr std::uint32_t convolved_mips = 4;

/// Of the mip that lies `steps` before the last. See `reflection_mip` in surroundings.wgsl.
float roughness_of(std::uint32_t steps) { return 1 - std::sqrt(static_cast<float>(steps) / 4.4F); }

std::uint32_t mips_between(std::uint32_t side, std::uint32_t last_side) {
  return static_cast<std::uint32_t>(std::bit_width(side / last_side));
}

/// The terms follow it. Shared with WGSL.
struct LobeHeader {
  std::array<glm::mat3x4, cube_face_count> face_axes{};
  float alpha_squared = 0;
  std::uint32_t tap_count = 0;
  Vec2 padding{0};
  Vec4 unused{0};
};
static_assert(sizeof(LobeHeader) == 10 * sizeof(LobeTerm));

/// For values from 0 to the largest half float.
std::uint64_t half_bits(float value) { return (std::bit_cast<std::uint32_t>(value * 0x1p-112F) + 0x1000U) >> 13U; }

float brightest(const Panorama& panorama) {
  float peak = 1e-20F;
  for (const HdrImage& image : panorama.images()) {
    for (const Vec3& pixel : image.pixels) {
      peak = std::max(peak, brightest_channel(pixel));
    }
  }
  return peak;
}

class Prefilter {
 public:
  Prefilter(PipelineCache& cache, JobRunner& jobs, gpu::Commands& commands)
      : cache_{cache}, jobs_{jobs}, commands_{commands} {}

  EnvironmentCubes run(const Panorama& panorama) {
    const std::uint32_t side = std::clamp(cube_side(panorama), least_side, most_side);
    const std::uint32_t reflection_side = std::min(side, most_reflection_side);
    const std::uint32_t roughest_side = std::min(reflection_side / 2, least_side) >> (convolved_mips - 1);
    cubes_ = {
        .backdrop = create_cube(cache_.context(), side, mips_between(side, least_side)),
        .reflections = create_cube(cache_.context(), reflection_side, mips_between(reflection_side, roughest_side)),
        .scale = std::ldexp(1.F, std::ilogb(brightest(panorama)) - 14)};

    std::array<HdrImage, cube_face_count> faces;
    for (std::uint32_t face = 0; face < cube_face_count; ++face) {
      faces[face] = upload_sharp(cube_face(panorama, face, side, jobs_), face);
    }
    const HotSpots hot = take_hot_spots(faces);
    const gpu::Texture source = upload_source(faces);
    for (std::uint32_t steps = 0; steps < convolved_mips; ++steps) {
      convolve(source, hot, roughness_of(steps), cubes_.reflections.desc.mips - 1 - steps);
    }
    return std::move(cubes_);
  }

 private:
  /// Fills one face of all the mips that are not convolved, and returns the smallest.
  HdrImage upload_sharp(HdrImage image, std::uint32_t face) {
    const gpu::TextureDesc& reflections = cubes_.reflections.desc;
    for (std::uint32_t mip = 0;; ++mip) {
      const gpu::Texture& carrier = carry(image);
      commands_.copy(carrier, {}, cubes_.backdrop, {.mip = mip, .layer = face});
      const std::uint32_t through = mips_between(reflections.size.width, image.width);
      if (through > 0 && through <= reflections.mips - convolved_mips) {
        commands_.copy(carrier, {}, cubes_.reflections, {.mip = through - 1, .layer = face});
      }
      if (image.width == least_side) {
        return image;
      }
      image = halve_face(image, jobs_);
    }
  }

  gpu::Texture upload_source(std::span<HdrImage> faces) {
    gpu::Texture source = create_cube(cache_.context(), least_side, mips_between(least_side, 2));
    for (std::uint32_t face = 0; face < cube_face_count; ++face) {
      for (std::uint32_t mip = 0; mip < source.desc.mips; ++mip) {
        commands_.copy(carry(faces[face]), {}, source, {.mip = mip, .layer = face});
        faces[face] = halve_face(faces[face], jobs_);
      }
    }
    return source;
  }

  /// Puts the image into a plain texture, from which any mip of a cube can be filled.
  const gpu::Texture& carry(const HdrImage& image) {
    gpu::Texture& carrier = carriers_[image.width];
    if (!carrier.handle) {
      carrier = cache_.context().create_texture(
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
    return carrier;
  }

  gpu::Buffer upload_lobe(const HotSpots& hot, float alpha) {
    Lobe lobe = make_lobe(alpha, hot.harsh, least_side);
    LobeHeader header{.alpha_squared = alpha * alpha, .tap_count = static_cast<std::uint32_t>(lobe.taps.size())};
    for (std::uint32_t face = 0; face < cube_face_count; ++face) {
      header.face_axes[face] = glm::mat3x4{cube_face_axes(face)};
    }
    std::vector<LobeTerm> terms = std::move(lobe.taps);
    for (const LobeTerm& spot : hot.spots) {
      terms.push_back({.direction = spot.direction, .weight = spot.weight / cubes_.scale / lobe.integral});
    }
    gpu::Buffer buffer =
        cache_.context().create_buffer(sizeof header + std::span{terms}.size_bytes(), gpu::use::storage, "a lobe");
    commands_.write(buffer, header);
    commands_.write(buffer, sizeof header / sizeof(LobeTerm), std::span<const LobeTerm>{terms});
    return buffer;
  }

  void convolve(const gpu::Texture& source, const HotSpots& hot, float roughness, std::uint32_t mip) {
    const gpu::Buffer lobe = upload_lobe(hot, roughness * roughness);
    const std::uint32_t side = cubes_.reflections.desc.size.width >> mip;
    const gpu::Texture sheet = cache_.context().create_texture(
        {.size = {3 * side, 2 * side}, .format = gpu::Format::rgba16_float}, "blurred reflections");
    {
      gpu::CachedBindGroup group;
      gpu::RenderPass pass = commands_.render({}, {.colors = {{.view = &sheet.view, .clear = Color{}}}});
      pass.use(prefilter_pipeline(cache_));
      pass.bind(0, cache_.group(group, convolve_layout, {lobe, source.view, cache_.mip_sampler()}));
      pass.draw(3);
    }
    for (std::uint32_t face = 0; face < cube_face_count; ++face) {
      commands_.copy(sheet, {.x = face % 3 * side, .y = face / 3 * side}, cubes_.reflections,
                     {.mip = mip, .layer = face});
    }
  }

  PipelineCache& cache_;
  JobRunner& jobs_;
  gpu::Commands& commands_;
  EnvironmentCubes cubes_;
  std::map<std::uint32_t, gpu::Texture> carriers_;  // by side
};

}  // namespace

const gpu::RenderPipeline& prefilter_pipeline(PipelineCache& cache) {
  return cache.pipeline("prefilter.wgsl", 0, [&] {
    return gpu::RenderPipelineDesc{.shader = cache.shader("prefilter.wgsl"),
                                   .layouts = {cache.layout(convolve_layout)},
                                   .color = gpu::Format::rgba16_float};
  });
}

EnvironmentCubes prefilter(const Panorama& panorama, PipelineCache& cache, JobRunner& jobs, gpu::Commands& commands) {
  return Prefilter{cache, jobs, commands}.run(panorama);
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
