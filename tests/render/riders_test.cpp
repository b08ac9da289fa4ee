// The children of a parent that keeps moving, whose world poses a kernel works out, against roots at those poses.
#include <myriad/fixed_step.hpp>

#include "render/render_fixture.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

class Riders : public RenderTest {
 protected:
  Riders() { size = {96, 96}; }

  /// Around `center`, in the parent's space.
  void add_children(Node parent, DVec3 center, int count = 400) {
    for (int index = 0; index < count; ++index) {
      children.push_back(scene.add({.mesh = box,
                                    .material = matte,
                                    .position = center + dice.point(1.8),
                                    .rotation = dice.rotation(),
                                    .scale = dice.scale() * 0.15F,
                                    .parent = parent}));
      scene.add_copies({}, std::vector<Mat4>(spare_slots, Mat4{1}));
    }
  }

  testing::AssertionResult is_drawn_as_roots_are() {
    Scene flat;
    const Mesh mesh = flat.add_mesh(shapes::box());
    for (const Node child : children) {
      if (child.alive() && child.visible_in_world()) {
        flat.add({.mesh = mesh}).set_matrix(child.drawn_world_from_local());
      }
    }
    const CaptureOptions options{.view = view.settings, .color = false, .depth = true};
    const ImageOf<float> expected = renderer->capture(flat, camera, size, options).depth;
    const ImageOf<float> actual = renderer->capture(scene, camera, size, options).depth;
    std::size_t covered = 0;
    std::size_t different = 0;
    for (std::size_t index = 0; index < expected.pixels.size(); ++index) {
      covered += expected.pixels[index] > 0 ? 1 : 0;
      different += std::abs(actual.pixels[index] - expected.pixels[index]) <= 0.002F * expected.pixels[index] ? 0 : 1;
    }
    return testing::AssertionResult{covered > 300 && different <= 4} << different << " of " << covered << " differ";
  }

  Dice dice{3};
  std::vector<Node> children;
  std::size_t spare_slots = 0;
};

TEST_F(Riders, FollowTheirParentThroughEveryKindOfEdit) {
  use(Gpu::adopted);
  spare_slots = 30;  // two pages
  const Node top = scene.add();
  const Node hub = scene.add({.parent = top});
  add_children(hub, DVec3{0});
  for (int step = 0; step < 16; ++step) {
    (step % 3 == 0 ? top : hub).rotate(from_euler(dice.point(0.4)));
    hub.set_position(dice.point(0.3));
    hub.set_scale({step < 9 ? 1 : -1, 1.2F, 1});
    dice.one_of(children).translate(dice.point(0.5));
    dice.one_of(children).set_inherits_rotation(false);
    dice.one_of(children).set_visible(false);
    dice.one_of(children).set_parent({}, Keep::world_pose);
    add_children(dice.one_of(children), DVec3{0}, 1);
    add_children(hub, DVec3{0}, 3);
    scene.remove(dice.one_of(children));
    std::erase_if(children, [](Node child) { return !child.alive(); });
    ASSERT_TRUE(is_drawn_as_roots_are()) << step;
  }
  renderer = &shared_renderer(Gpu::portable);  // which has not seen the scene
  EXPECT_TRUE(is_drawn_as_roots_are());
}

TEST_F(Riders, KeepTheirPrecisionFarFromTheirParentAndFromTheOrigin) {
  const DVec3 center{4.1e9, -2.3e9, 5.7e8};  // millimetres
  const Node hub = scene.add();
  add_children(hub, center);
  DMat4 conversion = glm::scale(DMat4{1}, DVec3{0.001});
  hub.set_matrix(conversion);
  camera = Camera::orthographic({.eye = {0, 0, 0.01}, .height = 0.004, .near_plane = 0, .far_plane = 1});
  for (int step = 0; step < 4; ++step) {
    hub.rotate(from_euler(dice.point(1)));
    hub.set_position(dice.point(1e6));
    camera.position = DVec3{hub.world_from_local() * glm::dvec4{center, 1}} + DVec3{0, 0, 0.01};
    EXPECT_TRUE(is_drawn_as_roots_are()) << step;
  }
}

TEST_F(Riders, BlendBetweenFixedSteps) {
  const Node hub = scene.add();
  add_children(hub, DVec3{0});
  FixedStep steps;
  for (int count = 0; count < 8; ++count) {
    steps.advance(scene, 0.7 / 60, [&](double) { hub.rotate_z(0.3F); });
    EXPECT_TRUE(is_drawn_as_roots_are()) << count;
  }
}

TEST_F(Riders, UploadNothingAndCastMovingShadows) {
  scene.add().set_light(DirectionalLight{.toward_light = {0, 0, 1}, .casts_shadows = true});
  view.settings.shadows.map_size = 256;
  add_square(matte, {0, 0, -5}, 4);
  const Node hub = scene.add();
  for (int index = 0; index < 2000; ++index) {
    scene.add({.mesh = box, .material = matte, .position = {1, 0, 20}, .parent = hub});  // behind the camera
  }
  for (int step = 1; step <= 4; ++step) {
    hub.rotate_z(degrees(180));
    const std::uint64_t uploaded = counted_frame().upload_bytes;
    EXPECT_TRUE(step < 3 || uploaded < 2000 * sizeof(DVec3) / 2) << uploaded;
    const double x = step % 2 == 0 ? 1 : -1;
    EXPECT_LT(2 * at(frame(), {x, 0, 0}).g, at(frame(), {-x, 0, 0}).g);
  }
}

}  // namespace
}  // namespace myriad::test
