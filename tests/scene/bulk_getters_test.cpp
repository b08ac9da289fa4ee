#include <algorithm>
#include <myriad/scene.hpp>

#include "math/expect.hpp"

namespace myriad::test {
namespace {

TEST(BulkGetters, GiveWhatEachNodeDoesInTheOrderAsked) {
  Scene scene;
  const Node parent = scene.add({.position = {0, 9, 0}});
  std::vector<Node> nodes;
  for (int index = 0; index < 5000; ++index) {
    const Node node = nodes.emplace_back(scene.add({.position = {index, 0, 1}, .parent = parent}));
    if (index % 7 == 0 && index < 4000) {
      node.rotate_y(static_cast<float>(index));
      node.set_scale({1, 2, 3});
      node.set_color(Color::grey(0.5F));
      node.set_custom({index, 0, 0, 0});
    }
  }
  std::ranges::reverse(nodes);
  std::vector<DVec3> positions(nodes.size());
  std::vector<Pose> poses(nodes.size());
  std::vector<Color> colors(nodes.size());
  std::vector<Vec4> customs(nodes.size());
  scene.get_positions(nodes, positions);
  scene.get_poses(nodes, poses);
  scene.get_colors(nodes, colors);
  scene.get_customs(nodes, customs);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const Node node = nodes[index];
    ASSERT_EQ(std::tuple(positions[index], poses[index].position, poses[index].rotation, poses[index].scale,
                         colors[index], customs[index]),
              std::tuple(node.position(), node.position(), node.rotation(), node.scale(), node.color(), node.custom()));
  }
}

TEST(BulkGetters, NameAStaleNodeAndAWrongLength) {
  Scene scene;
  const std::array nodes{scene.add(), scene.add()};
  std::array<DVec3, 2> positions{};
  EXPECT_TRUE(refuses([&] { scene.get_positions(nodes, std::span{positions}.first(1)); }, "1 positions for 2 nodes"));
  scene.remove(nodes[1]);
  EXPECT_TRUE(refuses([&] { scene.get_positions(nodes, positions); }, "nodes[1]", ErrorCode::stale_handle));
}

}  // namespace
}  // namespace myriad::test
