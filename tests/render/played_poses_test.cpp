// Running clips, which kernels sample, against the same clips paused, which the CPU samples.
#include "render/render_fixture.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

constexpr std::uint32_t joints = 40;
constexpr std::uint32_t morph_targets = 3;

Track random_track(Dice& dice, std::uint32_t node, Property property) {
  const std::array kinds{Interpolation::step, Interpolation::linear, Interpolation::cubic};
  Track track{node, property, kinds.at(dice.below(kinds.size()))};
  const bool cubic = track.interpolation == Interpolation::cubic;
  for (std::size_t key = dice.below(2), end = key + 1 + dice.below(5); key < end; ++key) {
    track.times.push_back(0.25F * static_cast<float>(key));
    for (int part = 0; part < (cubic ? 3 : 1); ++part) {
      const bool tangent = cubic && part != 1;
      const Vec3 value = Vec3{dice.point(0.2)} + (property == Property::scale && !tangent ? 1.0F : 0.0F);
      const Quat turn = from_euler(dice.point(dice.below(4) == 0 ? 1.5 : 0.2)) * (dice.below(2) == 0 ? 1.0F : -1.0F);
      const Vec4 numbers =
          property == Property::rotation && !tangent ? Vec4{turn.x, turn.y, turn.z, turn.w} : Vec4{value, 0};
      track.values.insert(track.values.end(), &numbers.x, &numbers.x + (property == Property::rotation ? 4 : 3));
    }
  }
  return track;
}

/// A small box on each joint of a random tree.
ModelData random_creature(Dice& dice) {
  ModelData model{
      .meshes = {{}}, .nodes = {{.parts = {{.mesh = 0}}, .skin = 0}}, .skins = {{}}, .scenes = {{.roots = {0, 1}}}};
  MeshData& mesh = model.meshes.front().data;
  for (std::uint32_t joint = 0; joint < joints; ++joint) {
    const MeshData part = shapes::box(Vec3{0.3F});
    for (const std::uint32_t index : part.indices) {
      mesh.indices.push_back(index + static_cast<std::uint32_t>(mesh.positions.size()));
    }
    mesh.positions.insert(mesh.positions.end(), part.positions.begin(), part.positions.end());
    mesh.skin0.resize(mesh.positions.size(), {{static_cast<std::uint16_t>(joint)}, {1, 0, 0, 0}});
    if (joint > 0) {
      model.nodes[1 + dice.below(joint)].children.push_back(joint + 1);
    }
    model.nodes.push_back({.position = dice.point(0.6), .rotation = dice.rotation()});
    model.skins.front().joints.push_back(joint + 1);
    model.skins.front().joint_from_mesh.push_back(glm::translate(Mat4{1}, Vec3{dice.point(0.2)}));
  }
  model.nodes[1].scale = {dice.below(2) == 0 ? -1 : 1, 1, 1};
  for (std::uint32_t target = 0; target < morph_targets; ++target) {
    mesh.morph_targets.push_back({.positions = std::vector<Vec3>(mesh.positions.size(), Vec3{dice.point(1)})});
  }
  for (int count = 0; count < 3; ++count) {
    Clip& clip = model.clips.emplace_back(Clip{.tracks = {random_track(dice, 0, Property::weights)}});
    for (std::uint32_t node = 2; node <= joints; ++node) {
      for (const Property property : {Property::position, Property::rotation, Property::scale}) {
        if (dice.below(3) != 0) {
          clip.tracks.push_back(random_track(dice, node, property));
        }
      }
    }
  }
  return model;
}

class PlayedPoses : public RenderTest {
 protected:
  PlayedPoses() {
    size = {128, 128};
    camera = Camera::orthographic({.eye = {0, 0, 10}, .height = 6, .far_plane = 100});
  }

  testing::AssertionResult runs_as_it_pauses(Node copy) {
    const ImageOf<float> running = capture({.color = false, .depth = true}).depth;
    copy.player().set_paused(true);
    const ImageOf<float> paused = capture({.color = false, .depth = true}).depth;
    copy.player().set_paused(false);
    std::size_t covered = 0;
    std::size_t different = 0;
    for (std::size_t index = 0; index < paused.pixels.size(); ++index) {
      covered += paused.pixels[index] > 0 ? 1 : 0;
      different += std::abs(running.pixels[index] - paused.pixels[index]) < 0.01F ? 0 : 1;
    }
    return testing::AssertionResult{covered > 300 && different <= 4} << different << " of " << covered << " differ";
  }
};

TEST_F(PlayedPoses, MatchTheSamplerOfTheCpu) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    use(seed % 2 == 0 ? Gpu::native : Gpu::portable);
    Dice dice{seed};
    const Model model = scene.add_model(random_creature(dice));
    const Node copy = scene.spawn(model);
    const Player player = copy.player();
    for (const double speed : {1.0, -0.37, 2.5}) {
      SCOPED_TRACE(testing::Message{} << "seed " << seed << ", speed " << speed);
      copy.play(dice.below(3), {.loop = speed != 2.5, .speed = speed});
      // On keys, between them, on the end of a loop, and days later.
      for (const double seconds : {0.0, 0.25, 0.25, 0.75, 0.113, 1e5}) {
        scene.advance(seconds);
        EXPECT_TRUE(runs_as_it_pauses(copy)) << seconds;
      }
    }
    copy.play(std::size_t{0});
    for (const std::size_t clip : {1, 2}) {
      player.cross_fade(clip, 1);
      scene.advance(0.31);
      EXPECT_TRUE(runs_as_it_pauses(copy)) << "fading, seed " << seed;
    }
    scene.remove(copy);
    scene.remove(model);
  }
}

TEST_F(PlayedPoses, ACrowdThatPlaysUploadsNoMoreThanOneOfIt) {
  Dice dice{1};
  add_sun({1, 2, 3});
  const Model model = scene.add_model(random_creature(dice));
  const auto upload_with = [&](int more) {
    for (int index = 0; index < more; ++index) {
      scene.spawn(model, {.position = dice.point(1)}).play(dice.below(3), {.time = dice.between(0, 1)});
    }
    const Image before = frame();
    scene.advance(0.1);
    EXPECT_FALSE(same(frame(), before));
    scene.advance(0.1);
    return counted_frame().upload_bytes;
  };
  const std::uint64_t one = upload_with(1);
  EXPECT_EQ(upload_with(100), one);
}

TEST_F(PlayedPoses, APartThatAloneIsInViewIsPosedOnAnyPage) {
  use(Gpu::adopted);
  Dice dice{2};
  ModelData data = random_creature(dice);
  MeshData far = data.meshes.front().data;
  far.skin0.clear();
  far.morph_targets.clear();
  std::ranges::for_each(far.positions, [](Vec3& position) { position.x += 1000; });
  const Model model = scene.add_model(data);
  for (const std::uint32_t between : {0U, adopted_page_slots}) {
    const Node copy = scene.spawn(model).play(std::size_t{0});
    const Node skin = copy.children().front();
    scene.add_copies({}, std::vector<Mat4>(between, Mat4{1}));
    skin.set_parts({{scene.add_mesh(far)}, skin.parts().front()});
    scene.advance(0.4);
    EXPECT_TRUE(runs_as_it_pauses(copy)) << between;
    copy.set_visible(false);
  }
}

}  // namespace
}  // namespace myriad::test
