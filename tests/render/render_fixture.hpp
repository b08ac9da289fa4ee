#pragma once

#include <algorithm>
#include <myriad/shapes.hpp>

#include "math/expect.hpp"
#include "render/rig.hpp"

namespace myriad {

void PrintTo(Rgba8 pixel, std::ostream* out);

namespace test {

inline constexpr Color red{1, 0, 0};
inline constexpr Color green{0, 1, 0};
inline constexpr Color blue{0, 0, 1};
inline constexpr Color white{};
inline constexpr Color black = Color::black();

[[nodiscard]] int steps_between(Rgba8 one, Rgba8 other);
[[nodiscard]] Rgba8 encoded(Color linear);
/// Whether the pixel is that linear colour, to within `steps` of 255.
testing::AssertionResult shows(Rgba8 pixel, Color linear, int steps = 1);
[[nodiscard]] std::size_t count_of(const Image& image, Color linear);
testing::AssertionResult same(const Image& actual, const Image& expected);

/// A unit square that faces +Z, with normals and UVs.
[[nodiscard]] MeshData square_data();

/// What a white dielectric of roughness 1 sends along +Z under one lux. At that roughness GGX is uniform, and its
/// albedo is 1 - mu ln(1 + 1 / mu).
[[nodiscard]] float matte_under_one_lux(Vec3 toward_light, Vec3 normal = {0, 0, 1});

/// A dark scene with no curve and no MSAA, seen from +Z by a parallel camera at 8 pixels a unit.
/// With MYRIAD_TEST_RASTERISER=compute, kernels draw it.
class RenderTest : public testing::Test {
 protected:
  RenderTest();
  void TearDown() override { wait_for_devices(); }

  void use(Gpu kind);
  /// From the origin down -Z, 90 degrees high.
  void use_perspective();
  /// The same settings, and no history.
  void restart_view() { view = View{view.settings}; }

  Material unlit(Color color, AlphaMode mode = AlphaMode::opaque);
  Node add_square(Material material, DVec3 position = DVec3{0}, float side = 1);
  Node add_box(Material material, DVec3 position, Vec3 scale = Vec3{1});
  Node add_sun(Vec3 toward_light, float lux = 1);

  /// The view's next frame.
  Image frame();
  /// The same with statistics.
  FrameStats counted_frame();
  /// With the view's settings.
  Capture capture(CaptureOptions options = {});
  Image plain_picture();
  testing::AssertionResult is_plain(const Image& picture);
  testing::AssertionResult frame_is_plain() { return is_plain(frame()); }
  [[nodiscard]] Outcome outcome(Node node) const { return view.status(node).outcome; }

  /// The pixel that shows a point of the world.
  template <class Pixel>
  [[nodiscard]] Pixel at(const ImageOf<Pixel>& image, DVec3 point = DVec3{0}) const {
    const DVec3 pixel = camera.project(point, {image.width, image.height});
    return image.pixels.at((static_cast<std::size_t>(pixel.y) * image.width) + static_cast<std::size_t>(pixel.x));
  }

  Renderer* renderer = &shared_renderer();
  Scene scene;
  Camera camera = Camera::orthographic({.eye = {0, 0, 10}, .height = 4, .far_plane = 100});
  Size size{32, 32};
  View view{{.background = black, .tone_map = ToneMap::none, .msaa = false}};
  Mesh square = scene.add_mesh(square_data(), "square");
  Mesh box = scene.add_mesh(shapes::box(), "box");
  Material matte = scene.add_material({.name = "matte", .roughness = 1});
};

}  // namespace test
}  // namespace myriad
