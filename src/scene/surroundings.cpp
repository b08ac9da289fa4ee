// Panoramas, and a scene's ambient light, environment, sky and fog.
#include <algorithm>

#include "base/fail.hpp"
#include "scene/checks.hpp"
#include "scene/scene_state.hpp"

namespace myriad {

using namespace detail;

namespace {

void check_radiances(const HdrImage& image) {
  check_image(image);
  const auto bad = std::ranges::find_if(
      image.pixels, [](const Vec3& pixel) { return !is_finite(pixel) || std::min({pixel.r, pixel.g, pixel.b}) < 0; });
  if (bad != image.pixels.end()) {
    const auto place = static_cast<std::size_t>(bad - image.pixels.begin());
    fail(ErrorCode::invalid_argument, "pixel ({}, {}) is ({}, {}, {}), but must be finite and not negative",
         place % image.width, place / image.width, bad->r, bad->g, bad->b);
  }
}

HdrImage radiances_of(const Image& image) {
  std::array<float, 256> linear{};
  for (std::size_t byte = 0; byte < linear.size(); ++byte) {
    linear[byte] = linear_from_srgb(static_cast<float>(byte) / 255);
  }
  HdrImage radiances{image.width, image.height, std::vector<Vec3>(image.pixels.size())};
  std::ranges::transform(image.pixels, radiances.pixels.begin(),
                         [&](Rgba8 pixel) { return Vec3{linear[pixel.r], linear[pixel.g], linear[pixel.b]}; });
  return radiances;
}

void check_sky(const GradientSky& sky) {
  check_color("the sky's horizon", sky.horizon);
  check_color("the sky's zenith", sky.zenith);
  check_color("the sky's sun", sky.sun);
  check_range("the sky's sun_radius", sky.sun_radius, 0, degrees(90));
}

void check_sky(const EnvironmentSky& sky) { check_range("the sky's blur", sky.blur, 0, 1); }

void check_fog(const Fog& fog) {
  check_color("the fog's color", fog.color);
  check_enum("the fog's mode", fog.mode, FogMode::linear);
  check_amount("the fog's density", fog.density);
  check_amount("the fog's start", fog.start);
  check_amount("the fog's end", fog.end);
  if (fog.mode == FogMode::linear && fog.end <= fog.start) {
    fail(ErrorCode::invalid_argument, "the fog's end is {}, but must be past its start of {}", fog.end, fog.start);
  }
}

}  // namespace

Panorama::Panorama(std::vector<HdrImage> images)
    : images_{std::make_shared<const std::vector<HdrImage>>(std::move(images))} {}

Panorama Panorama::equirectangular(HdrImage image) {
  check_radiances(image);
  std::vector<HdrImage> images;
  images.push_back(std::move(image));
  return Panorama{std::move(images)};
}

Panorama Panorama::equirectangular(const Image& image) { return equirectangular(radiances_of(image)); }

Panorama Panorama::cube(std::array<HdrImage, 6> faces) {
  const std::uint32_t side = faces[0].width;
  for (std::size_t index = 0; index < faces.size(); ++index) {
    inside("faces", index, [&, &face = faces[index]] {
      check_radiances(face);
      if (face.width != side || face.height != side) {
        fail(ErrorCode::invalid_argument, "the image is {} x {}, but a cube needs six of {} x {}", face.width,
             face.height, side, side);
      }
    });
  }
  return Panorama{{std::make_move_iterator(faces.begin()), std::make_move_iterator(faces.end())}};
}

Panorama Panorama::cube(const std::array<Image, 6>& faces) {
  std::array<HdrImage, 6> radiances;
  std::ranges::transform(faces, radiances.begin(), radiances_of);
  return cube(std::move(radiances));
}

Color Scene::ambient() const { return Access::state(*this).ambient; }

void Scene::set_ambient(Color radiance) {
  check_color("the ambient radiance", radiance);
  Access::state(*this).ambient = radiance;
}

constinit Plugin detail::environment_plugin;

std::optional<Environment> Scene::environment() const { return Access::state(*this).environment; }

void Scene::set_environment(std::optional<Environment> environment) {
  if (environment) {
    check_environment(*environment);
  }
  Access::state(*this).use(environment_plugin);
  Access::state(*this).environment = std::move(environment);
}

std::optional<Sky> Scene::sky() const { return Access::state(*this).sky; }

void Scene::set_sky(std::optional<Sky> sky) {
  if (sky) {
    std::visit([](const auto& any) { check_sky(any); }, *sky);
  }
  Access::state(*this).sky = sky;
}

std::optional<Fog> Scene::fog() const { return Access::state(*this).fog; }

void Scene::set_fog(std::optional<Fog> fog) {
  if (fog) {
    check_fog(*fog);
  }
  Access::state(*this).fog = fog;
}

}  // namespace myriad
