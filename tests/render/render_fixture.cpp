#include "render/render_fixture.hpp"

#include <cmath>
#include <numeric>

namespace myriad {

void PrintTo(Rgba8 pixel, std::ostream* out) {
  *out << '(' << int{pixel.r} << ", " << int{pixel.g} << ", " << int{pixel.b} << ", " << int{pixel.a} << ')';
}

namespace test {

using testing::PrintToString;

int steps_between(Rgba8 one, Rgba8 other) {
  return std::max(
      {std::abs(one.r - other.r), std::abs(one.g - other.g), std::abs(one.b - other.b), std::abs(one.a - other.a)});
}

Rgba8 encoded(Color linear) {
  return {byte_of(srgb_from_linear(linear.r)), byte_of(srgb_from_linear(linear.g)), byte_of(srgb_from_linear(linear.b)),
          byte_of(linear.a)};
}

testing::AssertionResult shows(Rgba8 pixel, Color linear, int steps) {
  const Rgba8 wanted = encoded(linear);
  return testing::AssertionResult{steps_between(pixel, wanted) <= steps} << PrintToString(pixel) << " against "
                                                                         << PrintToString(wanted);
}

std::size_t count_of(const Image& image, Color linear) {
  return static_cast<std::size_t>(std::ranges::count(image.pixels, encoded(linear)));
}

testing::AssertionResult same(const Image& actual, const Image& expected) {
  if (actual.width != expected.width || actual.height != expected.height) {
    return testing::AssertionFailure() << "their sizes differ";
  }
  const auto [one, other] = std::ranges::mismatch(actual.pixels, expected.pixels);
  if (one == actual.pixels.end()) {
    return testing::AssertionSuccess();
  }
  const auto index = one - actual.pixels.begin();
  return testing::AssertionFailure() << "pixel " << index % actual.width << ", " << index / actual.width << " is "
                                     << PrintToString(*one) << " and not " << PrintToString(*other);
}

MeshData square_data() {
  return {.positions = {{-0.5F, -0.5F, 0}, {0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}, {-0.5F, 0.5F, 0}},
          .normals = std::vector<Vec3>(4, {0, 0, 1}),
          .uv0 = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
          .indices = {0, 1, 2, 0, 2, 3}};
}

float matte_under_one_lux(Vec3 toward_light, Vec3 normal) {
  const Vec3 light = glm::normalize(toward_light);
  const float n_dot_l = std::max(0.0F, glm::dot(normal, light));
  const float n_dot_v = normal.z;
  const float fresnel = 0.04F + (0.96F * std::pow(1 - glm::normalize(light + Vec3{0, 0, 1}).z, 5.0F));
  const float albedo = 1 - (n_dot_v * std::log(1 + (1 / n_dot_v)));
  const float compensation = 1 + (0.04F * ((1 / albedo) - 1));
  return (1 - fresnel + (fresnel * compensation * 0.5F / (n_dot_l + n_dot_v))) * n_dot_l / std::numbers::pi_v<float>;
}

RenderTest::RenderTest() {
  const char* rasteriser = std::getenv("MYRIAD_TEST_RASTERISER");  // NOLINT(concurrency-mt-unsafe)
  const bool computes = rasteriser != nullptr && std::string_view{rasteriser} == "compute";
  view.settings.rasteriser = computes ? Rasteriser::compute : Rasteriser::hardware;
  scene.set_ambient(black);
}

void RenderTest::use(Gpu kind) { renderer = &shared_renderer(kind); }

void RenderTest::use_perspective() {
  camera = Camera::perspective({.eye = {0, 0, 0}, .target = {0, 0, -1}, .fov = degrees(90), .near_plane = 0.1});
}

Material RenderTest::unlit(Color color, AlphaMode mode) {
  return scene.add_material({.base_color = color, .unlit = true, .alpha_mode = mode});
}

Node RenderTest::add_square(Material material, DVec3 position, float side) {
  return scene.add({.mesh = square, .material = material, .position = position, .scale = Vec3{side}});
}

Node RenderTest::add_box(Material material, DVec3 position, Vec3 scale) {
  return scene.add({.mesh = box, .material = material, .position = position, .scale = scale});
}

Node RenderTest::add_sun(Vec3 toward_light, float lux) {
  const Node sun = scene.add();
  sun.set_light(DirectionalLight{.toward_light = toward_light, .intensity = lux});
  return sun;
}

Image RenderTest::frame() {
  const RenderTexture texture{renderer->device(), size};
  renderer->render(scene, camera, view, texture);
  renderer->device().wait();
  return texture.read();
}

FrameStats RenderTest::counted_frame() {
  view.settings.statistics = true;
  frame();
  return view.stats().value();
}

Capture RenderTest::capture(CaptureOptions options) {
  options.view = view.settings;
  return renderer->capture(scene, camera, size, options);
}

testing::AssertionResult RenderTest::is_plain(const Image& picture) {
  const Image plain = plain_picture();
  if (view.settings.rasteriser != Rasteriser::compute) {
    return same(picture, plain);
  }
  // Kernels keep their samples as half floats, and so round twice. Their edges may fall otherwise.
  const std::size_t differing = std::transform_reduce(
      plain.pixels.begin(), plain.pixels.end(), picture.pixels.begin(), std::size_t{0}, std::plus{},
      [](Rgba8 one, Rgba8 other) { return steps_between(one, other) > 1 ? 1U : 0U; });
  return testing::AssertionResult{differing <= plain.pixels.size() / 1000} << differing << " pixels differ";
}

Image RenderTest::plain_picture() {
  View plain{view.settings};
  plain.settings.plain = true;
  std::swap(view, plain);
  const Image picture = frame();
  std::swap(view, plain);
  return picture;
}

}  // namespace test
}  // namespace myriad
