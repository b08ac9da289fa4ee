// Many blended objects of one batch, which the GPU sorts and kernels may draw, against the plain path.
#include "render/render_fixture.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

bool sorts_on_gpu() { return shared_device().adapter().backend != Backend::opengl; }

bool ran(const FrameStats& stats, std::string_view name) {
  return std::ranges::any_of(stats.passes, [&](const auto& pass) { return pass.name == name; });
}

/// The hardware rounds to eight bits after every layer, and kernels only once.
std::size_t differing_pixels(const Image& one, const Image& other) {
  std::size_t count = 0;
  for (std::size_t index = 0; index < one.pixels.size(); ++index) {
    count += steps_between(one.pixels[index], other.pixels[index]) > 3 ? 1 : 0;
  }
  return count;
}

class BlendedCrowds : public RenderTest {
 protected:
  BlendedCrowds() {
    size = {160, 120};
    camera = Camera::perspective({.eye = {3, 5, 40}, .near_plane = 0.5});
    view.settings.rasteriser = Rasteriser::hardware;
  }

  /// Of two meshes and many sizes, about a wall.
  std::vector<Node> add_ghosts(Material material, int count = 2500) {
    const Mesh ball = scene.add_mesh(shapes::sphere({.segments = 8, .rings = 5}));
    Dice dice{6};
    std::vector<Node> ghosts;
    for (int index = 0; index < count; ++index) {
      const Vec3 tint = glm::abs(Vec3{dice.point(1)});
      ghosts.push_back(scene.add({.mesh = index % 3 == 0 ? box : ball,
                                  .material = material,
                                  .position = dice.point(25),
                                  .rotation = dice.rotation(),
                                  .scale = Vec3{index % 500 == 0 ? 14.0F : 1.2F},
                                  .color = {tint.r, tint.g, tint.b, 0.4F}}));
    }
    add_box(unlit(green), {-6, 0, 4}, {9, 14, 1});
    return ghosts;
  }
};

TEST_F(BlendedCrowds, AreSortedAsOnThePlainPathThroughEditsAndTurns) {
  scene.set_ambient(white);
  const std::vector<Node> ghosts = add_ghosts(matte);
  Dice dice{2};
  for (std::size_t step = 0; step < 4; ++step) {
    view.settings.msaa = step % 2 == 1;
    EXPECT_TRUE(frame_is_plain()) << step;
    scene.remove(ghosts[step + 10]);
    ghosts[step + 20].set_color(red);
    ghosts[step + 30].set_position(dice.point(5));
    camera = Camera::perspective({.eye = dice.point(30), .near_plane = 0.5});
  }
}

TEST_F(BlendedCrowds, HaveTheStatisticsAndCapturesOfTheSortOnTheCpu) {
  const std::vector<Node> ghosts = add_ghosts(matte);
  view.settings.rasteriser = Rasteriser::compute;
  view.settings.culling = true;
  const FrameStats on_gpu = counted_frame();
  EXPECT_EQ(ran(on_gpu, "fragments"), sorts_on_gpu());
  std::vector<Outcome> outcomes(ghosts.size());
  std::ranges::transform(ghosts, outcomes.begin(), [&](Node ghost) { return outcome(ghost); });
  view.settings.freeze_culling = true;  // which the CPU does
  const FrameStats on_cpu = counted_frame();
  EXPECT_FALSE(ran(on_cpu, "fragments"));
  EXPECT_GT(on_gpu.frustum_culled, 100U);
  EXPECT_EQ(on_gpu.frustum_culled, on_cpu.frustum_culled);
  EXPECT_EQ(on_gpu.drawn, on_cpu.drawn);
  EXPECT_EQ(on_gpu.triangles, on_cpu.triangles);
  EXPECT_EQ(on_gpu.draws.transparent, 1U);
  EXPECT_TRUE(std::ranges::equal(ghosts, outcomes, {}, [&](Node ghost) { return outcome(ghost); }));

  view.settings.freeze_culling = false;
  view.settings.rasteriser = Rasteriser::hardware;
  const Capture listed = capture({.color = false, .ids = true});
  view.settings.plain = true;
  EXPECT_EQ(listed.ids.pixels, capture({.color = false, .ids = true}).ids.pixels);
}

TEST_F(BlendedCrowds, OrderIndependentAndAdditiveOnesAreAsOnThePlainPath) {
  const Material material = unlit(white);
  add_ghosts(material);
  view.settings.order_independent = true;
  EXPECT_EQ(differing_pixels(frame(), plain_picture()), 0U);
  material.edit([](MaterialDesc& desc) { desc.alpha_mode = AlphaMode::additive; });
  EXPECT_EQ(differing_pixels(frame(), plain_picture()), 0U);
}

TEST_F(BlendedCrowds, KernelsBlendThemAsTheHardwareDoes) {
  view.settings.rasteriser = Rasteriser::compute;
  view.settings.background = Color::grey(0.2F);
  scene.set_ambient(Color::grey(0.5F));
  add_ghosts(scene.add_material({.roughness = 1, .cull = CullMode::none}), 1000);
  for (const bool msaa : {false, true}) {
    for (const bool hdr : {false, true}) {
      view.settings.msaa = msaa;
      view.settings.effects.hdr = hdr;
      view.settings.sections.assign(hdr && !msaa ? 1 : 0, {.point = {0, 0, 10}});  // kernels cut each sample
      view.settings.viewport = hdr ? std::nullopt : std::optional{Rect{7, 3, 150, 110}};
      const Image picture = frame();
      EXPECT_LE(differing_pixels(picture, plain_picture()), picture.pixels.size() / 1000) << msaa << hdr;
    }
  }
}

TEST_F(BlendedCrowds, MoreLayersThanKernelsHaveRoomForAreAllDrawn) {
  view.settings.rasteriser = Rasteriser::compute;
  camera = Camera::orthographic({.eye = {0, 0, 10}, .height = 4, .far_plane = 100});
  // First one pixel's list is too long, and then there are too many fragments in all.
  for (const auto& [layers, side] : {std::pair{600, 0.1F}, {60, 8.0F}}) {
    const Node group = scene.add();
    const Material material = unlit(white, AlphaMode::blended);
    for (int layer = 0; layer < layers; ++layer) {
      scene.add({.mesh = square,
                 .material = material,
                 .position = {0, 0, -0.01 * ((layer * 7) % layers)},
                 .scale = Vec3{side},
                 .parent = group,
                 .color = layer == 0 ? Color{1, 0, 0, 0.5F} : Color{0, 0, 1, 0.5F}});
    }
    const Image picture = frame();
    EXPECT_TRUE(shows(at(picture), {0.5F, 0, 0.5F}, 2)) << layers;
    EXPECT_TRUE(is_plain(picture)) << layers;
    scene.remove(group);
  }
}

}  // namespace
}  // namespace myriad::test
