#pragma once

#include <myriad/scene.hpp>
#include <myriad/shapes.hpp>
#include <random>

#include "math/expect.hpp"
#include "scene/scene_state.hpp"

namespace myriad::test {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline const Quat quarter_turn_y = glm::angleAxis(degrees(90), Vec3{0, 1, 0});

/// A scene that holds a unit cube's mesh and a material.
class SceneTest : public testing::Test {
 protected:
  Node add_box(DVec3 position = DVec3{0}, Node parent = {}) {
    return scene.add({.mesh = box, .material = paint, .position = position, .parent = parent});
  }
  /// As a renderer would see it.
  detail::AppearanceKey key_of(Node node) {
    state.publish();
    return state.appearances[state.nodes.appearances[node.id() - 1]].key;
  }

  Scene scene;
  detail::SceneState& state = detail::Access::state(scene);
  Mesh box = scene.add_mesh(shapes::box(), "box");
  Material paint = scene.add_material({.name = "paint"});
};

template <class Call>
testing::AssertionResult is_stale(Call call, const std::string& words) {
  return refuses(call, words, ErrorCode::stale_handle);
}

inline testing::AssertionResult same_matrix(const DMat4& actual, const DMat4& expected, double tolerance = 1e-5) {
  for (int column = 0; column < 4; ++column) {
    if (auto result = close_to(actual[column], expected[column], tolerance); !result) {
      return result << " in column " << column;
    }
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult spans(const Bounds& bounds, DVec3 min, DVec3 max) {
  return same_matrix(glm::dmat3{bounds.min, bounds.max, DVec3{0}}, glm::dmat3{min, max, DVec3{0}});
}

/// The same values from a seed on every platform.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_{seed} {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  double between(double low, double high) { return low + ((high - low) * static_cast<double>(engine_()) / 0x1p32); }
  DVec3 point(double reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
  Quat rotation() { return from_euler(point(3)); }
  /// Uneven, and sometimes mirrored.
  Vec3 scale() { return DVec3{between(0.8, 1.25), between(0.8, 1.25) * (below(4) == 0 ? -1 : 1), between(0.8, 1.25)}; }
  template <class Item>
  Item one_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace myriad::test
