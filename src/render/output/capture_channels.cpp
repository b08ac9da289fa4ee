#include "render/output/capture_channels.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <unordered_map>

#include "base/huge_pages.hpp"
#include "base/parallel.hpp"

namespace myriad::render {
namespace {

/// What forward.wgsl writes under DATA.
struct SurfaceTexel {
  std::uint32_t id;
  std::uint32_t label;
  float depth;
  std::array<std::int16_t, 2> folded_normal;
};
static_assert(sizeof(SurfaceTexel) == 16);

Vec3 normal_of(const SurfaceTexel& texel) {
  if (texel.id == 0) {
    return Vec3{0};
  }
  const Vec2 folded = Vec2{texel.folded_normal[0], texel.folded_normal[1]} / 32767.0F;
  const float z = 1 - std::abs(folded.x) - std::abs(folded.y);
  const float overhang = std::max(-z, 0.0F);
  return glm::normalize(
      Vec3{folded.x - std::copysign(overhang, folded.x), folded.y - std::copysign(overhang, folded.y), z});
}

Rgba8 straighten(Rgba8 texel) {
  if (texel.a == 255 || texel == Rgba8{}) {
    return texel;
  }
  const auto linear = [](std::uint8_t value) { return linear_from_srgb(static_cast<float>(value) / 255); };
  const Vec3 light{linear(texel.r), linear(texel.g), linear(texel.b)};
  // Added light has no alpha of its own, and would vanish without some.
  const float alpha = static_cast<float>(texel.a) / 255;
  const float brightest = std::max({light.r, light.g, light.b});
  const float cover = brightest > alpha + (2.0F / 255) || texel.a == 0 ? brightest : alpha;
  const auto byte = [](float value) { return static_cast<std::uint8_t>(std::lround(std::min(value, 1.0F) * 255)); };
  return {byte(srgb_from_linear(light.r / cover)), byte(srgb_from_linear(light.g / cover)),
          byte(srgb_from_linear(light.b / cover)), byte(cover)};
}

template <class Texel, class Convert>
auto convert(const gpu::TextureReadback& source, JobRunner& jobs, const Convert& pixel_of) {
  ImageOf<std::invoke_result_t<Convert, const Texel&>> image{source.size.width, source.size.height};
  reserve_in_huge_pages(image.pixels, std::size_t{image.width} * image.height);
  image.pixels.resize(std::size_t{image.width} * image.height);
  constexpr std::uint32_t pixels_for_a_job = 1 << 16;
  const std::span<const Texel> texels = source.buffer->as<Texel>();
  parallel_for(jobs, image.height, 1 + (pixels_for_a_job / image.width), [&](std::size_t begin, std::size_t end) {
    for (std::size_t y = begin; y < end; ++y) {
      std::ranges::transform(texels.subspan(y * (source.row_bytes / sizeof(Texel)), image.width),
                             &image.pixels[y * image.width], pixel_of);
    }
  });
  return image;
}

}  // namespace

Image straight_image(const gpu::TextureReadback& texels, JobRunner& jobs) {
  return convert<Rgba8>(texels, jobs, [](Rgba8 texel) { return straighten(texel); });
}

void read_channels(const gpu::TextureReadback& data, const CaptureOptions& options, const SceneOptions& scene,
                   Capture& capture) {
  JobRunner& jobs = *scene.jobs;
  if (options.depth) {
    capture.depth = convert<SurfaceTexel>(
        data, jobs, [&](const SurfaceTexel& texel) { return static_cast<float>(texel.depth * scene.metres_per_unit); });
  }
  if (options.normals) {
    capture.normals = convert<SurfaceTexel>(data, jobs, [](const SurfaceTexel& texel) { return normal_of(texel); });
  }
  if (options.ids) {
    capture.ids = convert<SurfaceTexel>(data, jobs, [](const SurfaceTexel& texel) { return texel.id; });
  }
  if (options.labels) {
    capture.labels = convert<SurfaceTexel>(data, jobs, [](const SurfaceTexel& texel) { return texel.label; });
  }
}

std::vector<PickSample> nearest_of_each(
    Size size, const std::function<PickSample(std::uint32_t x, std::uint32_t y, bool whole)>& sample_at) {
  std::vector<PickSample> samples;
  std::unordered_map<std::uint32_t, std::size_t> places;
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) {
      const PickSample seen = sample_at(x, y, false);
      if (seen.id == 0) {
        continue;
      }
      const auto [place, is_new] = places.try_emplace(seen.id, samples.size());
      PickSample& sample = is_new ? samples.emplace_back() : samples[place->second];
      const std::uint32_t pixels = sample.hit.pixels + 1;
      if (is_new || seen.depth < sample.depth) {
        sample = sample_at(x, y, true);
      }
      sample.hit.pixels = pixels;
    }
  }
  std::ranges::stable_sort(samples, {}, &PickSample::depth);
  return samples;
}

std::vector<PickSample> read_pick_samples(const gpu::TextureReadback& data, const Viewpoint& viewpoint) {
  const std::span<const SurfaceTexel> texels = data.buffer->as<SurfaceTexel>();
  return nearest_of_each(data.size, [&](std::uint32_t x, std::uint32_t y, bool whole) {
    const SurfaceTexel& texel = texels[(y * (data.row_bytes / sizeof(SurfaceTexel))) + x];
    PickSample sample{texel.id, texel.depth, {.label = texel.label}};
    if (whole) {
      const DVec2 clip{((x + 0.5) * 2 / data.size.width) - 1, 1 - ((y + 0.5) * 2 / data.size.height)};
      sample.hit.point = viewpoint.origin + viewpoint.point_at(clip, texel.depth);
      sample.hit.normal = normal_of(texel);
    }
    return sample;
  });
}

}  // namespace myriad::render
