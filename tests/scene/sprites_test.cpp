// Sprites, the clocks that they run on, and other data of single objects.
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

class Sprites : public SceneTest {
 protected:
  Node node = add_box();
  SpriteClips moves{4, 2, {{"walk", 0, 4, 2}, {"die", 5, 3, 4, false}}};
};

TEST_F(Sprites, ASheetLoopsItsRunThroughAPause) {
  node.set_sprite_sheet(SpriteSheet{.columns = 4, .rows = 2, .first_frame = 5, .frame_rate = 2});
  scene.set_paused(true);
  for (const std::uint32_t cell : {5, 6, 7, 5}) {
    EXPECT_EQ(node.sprite_frame(), cell);
    scene.advance(0.5);
  }
  EXPECT_EQ(scene.time(), 0);
  scene.set_real_time(-0.25);
  EXPECT_EQ(node.sprite_frame(), 7);
  scene.set_real_time(1e38);
  EXPECT_GE(node.sprite_frame(), 5);
  EXPECT_LE(node.sprite_frame(), 7);
  node.set_sprite_sheet(SpriteSheet{.columns = 4, .first_frame = 2});
  EXPECT_EQ(node.sprite_frame(), 2);
}

TEST_F(Sprites, AtSixtyFramesASecondEachOfTwelveCellsLastsFive) {
  node.set_sprite_sheet(SpriteSheet{.columns = 12, .frame_rate = 12});
  for (std::uint32_t frame = 0; frame < 60; ++frame) {
    EXPECT_EQ(node.sprite_frame(), frame / 5);
    scene.advance(1.0 / 60);
  }
}

TEST_F(Sprites, ClipsStartWithTheFirstAndFollowTheScenesClock) {
  scene.advance(0.7);
  node.set_sprite_clips(moves);
  EXPECT_EQ(node.sprite_clip(), "walk");
  scene.set_time_scale(0.5);
  scene.advance(1.25);
  node.play_sprite("walk");
  EXPECT_EQ(node.sprite_frame(), 1);
  scene.set_paused(true);
  scene.advance(1);
  EXPECT_EQ(node.sprite_frame(), 1);
  EXPECT_FALSE(node.sprite_finished());
}

TEST_F(Sprites, AClipThatDoesNotLoopHoldsItsLastCell) {
  node.set_sprite_clips(moves);
  scene.advance(8);
  node.play_sprite("die");
  EXPECT_EQ(node.sprite_frame(), 5);
  scene.advance(0.625);
  EXPECT_EQ(node.sprite_frame(), 7);
  EXPECT_FALSE(node.sprite_finished());
  scene.advance(0.125);
  EXPECT_EQ(node.sprite_frame(), 7);
  EXPECT_TRUE(node.sprite_finished());
}

TEST_F(Sprites, BadRunsAndBothKindsAtOnceAreRefused) {
  EXPECT_TRUE(refuses([&] { node.set_sprite_sheet(SpriteSheet{2, 2, 3, 2}); }, "leaves a sheet of 2x2"));
  EXPECT_TRUE(refuses([&] { node.set_sprite_sheet(SpriteSheet{2, 2, 4}); }, "leaves a sheet"));
  EXPECT_TRUE(refuses([&] { node.set_sprite_sheet(SpriteSheet{0}); }, "0x1"));
  EXPECT_TRUE(refuses([&] { node.set_sprite_sheet(SpriteSheet{.frame_rate = -1}); }, "rate"));
  EXPECT_TRUE(refuses([&] { node.set_sprite_clips(SpriteClips{2, 2, moves.clips}); }, "\"die\""));
  EXPECT_TRUE(refuses([&] { node.set_sprite_clips(SpriteClips{1, 1, {{"a"}, {"a"}}}); }, "two sprite clips"));
  EXPECT_TRUE(refuses([&] { node.set_sprite_clips(SpriteClips{}); }, "at least one"));
  EXPECT_TRUE(refuses([&] { node.play_sprite("walk"); }, "(id 1) has no sprite clips"));
  node.set_sprite_clips(moves);
  EXPECT_TRUE(refuses([&] { node.play_sprite("run"); }, "walk, die"));
  EXPECT_TRUE(refuses([&] { node.set_sprite_sheet(SpriteSheet{}); }, "both"));
  node.set_sprite_sheet({});
  EXPECT_EQ(node.sprite_clips(), moves);
}

TEST_F(Sprites, ARemovedNodeLeavesNothingInItsSlot) {
  node.set_sprite_clips(moves);
  node.set_billboard(true);
  node.set_custom({1, 2, 3, 4});
  EXPECT_TRUE(key_of(node).sprite && key_of(node).billboard);
  scene.remove(node);
  const Node next = add_box();
  EXPECT_FALSE(key_of(next).sprite || key_of(next).billboard);
  EXPECT_EQ(next.custom(), default_custom);
  EXPECT_EQ(state.sprites.count(), 0);
}

TEST_F(Sprites, CustomDataTakesNoMemoryUntilItDiffersAndKeepsTheAppearance) {
  const std::vector nodes{node, add_box(), add_box()};
  node.set_custom({0, 1, 0, 0});
  scene.set_customs(nodes, std::vector(3, default_custom));
  EXPECT_EQ(state.nodes.customs.size(), 0);
  for (const float first : {1.0F, 5.0F}) {
    scene.set_customs(nodes, std::vector{Vec4{first}, default_custom, Vec4{first + 2}});
    EXPECT_EQ(nodes[2].custom(), Vec4{first + 2});
  }
  EXPECT_EQ(key_of(node), key_of(nodes[1]));
  const std::vector bad{Vec4{9}, Vec4{0, 0, 0, not_a_number}, Vec4{9}};
  EXPECT_TRUE(refuses([&] { scene.set_customs(nodes, bad); }, "nodes[1]"));
  EXPECT_EQ(node.custom(), Vec4{5});
}

}  // namespace
}  // namespace myriad::test
