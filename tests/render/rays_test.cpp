// Rays on the CPU, held to what a view shows.
#include "render/render_fixture.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

class ViewRays : public RenderTest {
 protected:
  ViewRays() {
    size = {96, 96};
    camera = Camera::perspective({.eye = {1, 2, 7}, .up = {0.2, 1, 0}, .fov = degrees(60)});
  }

  /// But for pixels on edges.
  void expect_agreement() {
    const Capture shown = capture({.depth = true, .ids = true});
    const RayOptions options = ray_options(view.settings, camera);
    int covered = 0;
    int differing = 0;
    for (std::uint32_t y = 0; y < size.height; ++y) {
      for (std::uint32_t x = 0; x < size.width; ++x) {
        const std::optional<RayHit> hit = scene.cast_ray(camera.ray({x + 0.5, y + 0.5}, size), options);
        const double depth = hit ? camera.project(hit->point, size).z : 0;
        covered += hit ? 1 : 0;
        differing +=
            (hit ? hit->node.id() : 0) != shown.ids.at(x, y) || std::abs(depth - shown.depth.at(x, y)) > 0.01 ? 1 : 0;
      }
    }
    EXPECT_GT(covered, 500);
    EXPECT_LE(differing, covered / 200);
  }

  Texture add_blotches() {
    Dice dice{3};
    Image image = Image::filled({4, 6});
    for (Rgba8& texel : image.pixels) {
      texel.a = static_cast<std::uint8_t>(dice.below(256));
    }
    return scene.add_texture(image);
  }
};

TEST_F(ViewRays, AgreeOnSectionsAndTheirCaps) {
  add_box(matte, {-1.5, 0, 0}, Vec3{2});
  scene.add({.mesh = scene.add_mesh(shapes::torus({.radius = 1, .tube_radius = 0.5F})), .position = {1.5, 0, 0}});
  add_box(matte, {0, 2, 0}, {-1, 1, 1});
  add_square(matte, {0, -1, -2}, 5);
  view.settings.sections = {{.point = {0, 0, 0.3}, .normal = {0.1F, 0.3F, 1}},
                            {.point = {2, 0, 0}, .normal = {1, 0, 0}}};
  expect_agreement();
  view.settings.section_caps = false;
  expect_agreement();
}

TEST_F(ViewRays, AgreeOnMasksUnderEveryWrapAndTransform) {
  const Texture blotches = add_blotches();
  MeshData fading = square_data();
  fading.colors = {white, {1, 1, 1, 0.5F}, white, white};
  fading.uv1 = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
  const Node card = scene.add({.mesh = scene.add_mesh(fading), .scale = Vec3{6}});
  for (const Wrap wrap : {Wrap::repeat, Wrap::mirror, Wrap::clamp}) {
    const TextureMap map{
        .texture = blotches,
        .sampler = {.magnify = wrap == Wrap::mirror ? Filter::nearest : Filter::linear, .wrap_u = wrap, .wrap_v = wrap},
        .uv_set = wrap == Wrap::clamp ? std::uint8_t{1} : std::uint8_t{0},
        .offset = {-0.3F, 0.2F},
        .rotation = 0.4F,
        .scale = {1.5F, 1.2F}};
    card.set_material(
        scene.add_material({.alpha_mode = AlphaMode::masked, .alpha_cutoff = 0.4F, .base_color_map = map}));
    expect_agreement();
  }
  card.set_material_override({.alpha_cutoff = 0.25F});
  expect_agreement();
}

TEST_F(ViewRays, AgreeOnSpritesBillboardsAndDissolves) {
  const Node sprite = add_square(
      scene.add_material({.alpha_mode = AlphaMode::masked, .base_color_map = {add_blotches()}, .object_effects = true}),
      {-2, 1.5, 0}, 4);
  sprite.set_billboard(true);
  sprite.set_sprite_sheet(SpriteSheet{.columns = 2, .rows = 3, .frame_rate = 1, .scroll = {0.1F, 0}});
  sprite.set_custom({0, 1, 0.2F, 0});
  add_box(scene.add_material({.cull = CullMode::none, .object_effects = true}), {2, -1, 0}, Vec3{2})
      .set_custom({0, 0.6F, 0, 0});
  scene.advance(3.5);
  expect_agreement();
}

TEST_F(ViewRays, AgreeOnWhatIsClearTooFarOrOnOtherLayers) {
  add_square(matte, {0, 0, -3}, 12).rotate_y(1);
  std::get<PerspectiveLens>(camera.lens).far_plane = 11;
  add_square(matte, {-1, 0, 1}).set_opacity(0);
  add_square(unlit(red, AlphaMode::additive), {0, 0, 1});
  add_square(matte, {1, 0, 1}).set_draw_distance(5);
  add_square(matte, {1, 1, 1}).set_draw_distance(7);
  add_square(matte, {0, 1, 1}).set_layers(2);
  view.settings.layers = default_layer;
  expect_agreement();
}

}  // namespace
}  // namespace myriad::test
