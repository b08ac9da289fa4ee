#include <algorithm>
#include <myriad/ecs.hpp>
#include <myriad/fixed_step.hpp>

#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

struct Place {
  Vec3 at{0};
  float heat = 0;
};
struct Size3 {
  static constexpr bool in_place_delete = true;
  Vec3 value{1};
};
struct Marked {};

constexpr Color red{1, 0, 0, 1};

class Ecs : public SceneTest {
 protected:
  Ecs() {
    bridge.mirror_position<Place>(&Place::at);
    bridge.mirror_custom<Place>([this](const Place& place) {
      ++reads;
      return Vec4{place.heat, 1, 0, 0};
    });
    bridge.mirror_color<Color>();
    bridge.mirror_part<Part>();
  }

  entt::entity spawn(Vec3 at = Vec3{0}) {
    const entt::entity entity = registry.create();
    registry.emplace<Part>(entity, box, paint);
    registry.emplace<Place>(entity, at);
    return entity;
  }
  Node synced(entt::entity entity) {
    bridge.sync(scene);
    return bridge.node(entity);
  }

  std::atomic<int> reads = 0;
  entt::registry registry;
  EcsBridge<> bridge{registry};
};

TEST_F(Ecs, AnEntityHasANodeWhileItHasAPart) {
  const entt::entity entity = spawn({1, 2, 3});
  registry.emplace<Place>(registry.create());
  EXPECT_FALSE(bridge.node(entity));
  const Node node = synced(entity);
  EXPECT_EQ(scene.node_count(), 1);
  EXPECT_EQ(node.parts(), (std::vector<Part>{{box, paint}}));
  EXPECT_EQ(node.position(), (DVec3{1, 2, 3}));
  EXPECT_EQ(bridge.entity(scene.cast_ray({{1, 2, 9}, {0, 0, -1}}).value().node), entity);
  EXPECT_TRUE(bridge.entity(add_box()) == entt::null);
  EXPECT_TRUE(bridge.entity({}) == entt::null);

  registry.remove<Part>(entity);
  EXPECT_TRUE(bridge.entity(node) == entt::null);
  EXPECT_FALSE(synced(entity));
  EXPECT_FALSE(node.alive());
}

TEST_F(Ecs, SignalsBringEachPropertyAndRemovalItsDefault) {
  const entt::entity entity = spawn();
  const Node node = synced(entity);
  const Mesh ball = scene.add_mesh(shapes::sphere());
  registry.replace<Place>(entity, Vec3{4, 0, 0}, 0.5F);
  registry.emplace<Color>(entity, red);
  registry.patch<Part>(entity, [&](Part& part) { part.mesh = ball; });
  EXPECT_EQ(synced(entity), node);
  EXPECT_EQ(node.position().x, 4);
  EXPECT_EQ(node.custom(), (Vec4{0.5, 1, 0, 0}));
  EXPECT_EQ(node.color(), red);
  EXPECT_EQ(node.mesh(), ball);

  registry.remove<Place, Color>(entity);
  bridge.sync(scene);
  EXPECT_EQ(node.position().x, 0);
  EXPECT_EQ(node.custom(), default_custom);
  EXPECT_EQ(node.color(), Color{});
}

TEST_F(Ecs, OnlyWhatChangedIsReadAndOnlyOnce) {
  std::vector<entt::entity> entities(10'000);
  std::ranges::generate(entities, [&] { return spawn(); });
  bridge.sync(scene);
  reads = 0;
  bridge.sync(scene);
  EXPECT_EQ(reads, 0);
  registry.patch<Place>(entities[7]);
  registry.patch<Place>(entities[7]);
  registry.emplace<Color>(entities[8], red);
  bridge.sync(scene);
  EXPECT_EQ(reads, 1);
  EXPECT_EQ(state.nodes.customs.size(), 0);
}

TEST_F(Ecs, WritesInPlaceArriveWhenAnnounced) {
  for (int index = 0; index < 10'000; ++index) {
    spawn();
  }
  bridge.sync(scene);
  for (auto [entity, place, part] : registry.view<Place, Part>().each()) {
    place = {Vec3{static_cast<float>(entt::to_entity(entity))}, 1};
    part.material = {};
  }
  bridge.changed<Place, Part>();
  bridge.sync(scene);
  for (const entt::entity entity : registry.view<Place>()) {
    ASSERT_EQ(bridge.node(entity).position().y, entt::to_entity(entity));
    ASSERT_EQ(bridge.node(entity).custom().x, 1);
    ASSERT_FALSE(bridge.node(entity).material());
  }
}

TEST_F(Ecs, RandomEditsLeaveTheSceneLikeTheRegistry) {
  Dice dice{5};
  std::vector<entt::entity> entities;
  for (int round = 0; round < 200; ++round) {
    for (int edit = 0; edit < 30; ++edit) {
      entities.push_back(spawn(dice.point(9)));
      const entt::entity entity = dice.one_of(entities);
      switch (dice.below(6)) {
        case 0:
          registry.remove<Part>(entity);
          break;
        case 1:
          registry.emplace_or_replace<Part>(entity, box);
          break;
        case 2:
          registry.replace<Place>(entity, Vec3{dice.point(9)});
          break;
        default:
          registry.destroy(entity);
          std::erase(entities, entity);
      }
    }
    if (round % 3 == 0) {
      registry.view<Place>().each([](Place& place) { place.at.x += 1; });
      bridge.changed<Place>();
    }
    bridge.sync(scene);
    ASSERT_EQ(scene.node_count(), registry.view<Part>().size());
    for (auto [entity, place, part] : registry.view<Place, Part>().each()) {
      ASSERT_EQ(bridge.node(entity).position(), DVec3{place.at});
      ASSERT_EQ(bridge.entity(bridge.node(entity)), entity);
    }
  }
  registry.clear();
  bridge.sync(scene);
  EXPECT_EQ(scene.node_count(), 0);
}

TEST_F(Ecs, MovesGlideAndTeleportedOrRecycledEntitiesDoNot) {
  const entt::entity walker = spawn();
  const entt::entity jumper = spawn();
  entt::entity reborn = spawn();
  bridge.sync(scene);
  FixedStep{{.rate = 1}}.advance(scene, 1.25, [&](double) {
    registry.replace<Place>(walker, Vec3{8});
    registry.replace<Place>(jumper, Vec3{8});
    bridge.teleport(jumper);
    registry.destroy(reborn);
    reborn = spawn(Vec3{8});
    bridge.sync(scene);
  });
  EXPECT_EQ(bridge.node(walker).drawn_world_from_local()[3].x, 2);
  EXPECT_EQ(bridge.node(jumper).drawn_world_from_local()[3].x, 8);
  EXPECT_EQ(bridge.node(reborn).drawn_world_from_local()[3].x, 8);
}

TEST_F(Ecs, ABadValueNamesItsEntityAndTheOthersArrive) {
  spawn();
  const entt::entity bad = spawn(Vec3{static_cast<float>(not_a_number)});
  const entt::entity good = spawn(Vec3{2});
  EXPECT_TRUE(refuses([&] { bridge.sync(scene); }, "entity 1: position"));
  EXPECT_EQ(bridge.node(good).position().x, 2);
  registry.replace<Place>(bad, Vec3{3});
  EXPECT_EQ(synced(bad).position().x, 3);

  scene.remove(box);
  spawn();
  EXPECT_TRUE(is_stale([&] { bridge.sync(scene); }, "entity 3: the mesh"));
  EXPECT_TRUE(refuses([&] { bridge.mirror_pose<Pose>(); }, "the position is mirrored already"));
  Scene other;
  EXPECT_TRUE(refuses([&] { bridge.sync(other); }, "one scene"));
}

TEST_F(Ecs, ANodeThatTheUserRemovedComesBackWithItsPart) {
  const entt::entity first = spawn(Vec3{1});
  const entt::entity second = spawn(Vec3{2});
  bridge.sync(scene);
  scene.remove(std::vector{bridge.node(first), bridge.node(second)});
  const entt::entity third = spawn(Vec3{3});  // it takes one of their slots
  bridge.changed<Place>();
  EXPECT_EQ(synced(third).position().x, 3);
  EXPECT_FALSE(bridge.node(first) || bridge.node(second));
  registry.destroy(second);
  registry.patch<Part>(first);
  EXPECT_EQ(synced(first).position().x, 1);
  EXPECT_EQ(scene.node_count(), 2);
}

TEST_F(Ecs, TheCallbackSeesEachNewNodeInPlaceAndMayEditTheRegistry) {
  bridge.on_added([&](entt::entity entity, Node node) {
    node.set_label(node.label() + static_cast<std::uint32_t>(node.position().x));
    registry.emplace<Color>(entity, red);
  });
  const entt::entity entity = spawn(Vec3{7});
  bridge.sync(scene);
  EXPECT_EQ(synced(entity).color(), red);
  EXPECT_EQ(bridge.node(entity).label(), 7);
}

TEST_F(Ecs, CallbackMayThrowReplaceItselfOrDestroyTheBridge) {
  auto own = std::make_unique<EcsBridge<entt::registry>>(registry);
  own->mirror_part<Part>();
  for (int count = 0; count < 4; ++count) {
    spawn();
  }
  std::vector<int> calls;
  own->on_added([&](entt::entity, Node) {
    calls.push_back(1);
    own->on_added([&](entt::entity, Node) {
      calls.push_back(2);
      if (calls.size() == 3) {
        own.reset();
      }
    });
    throw Error{ErrorCode::invalid_argument, "not yet"};
  });
  EXPECT_TRUE(refuses([&] { own->sync(scene); }, "not yet"));
  own->sync(scene);
  EXPECT_EQ(calls, (std::vector{1, 2, 2}));
  EXPECT_EQ(scene.node_count(), 0U);
}

TEST_F(Ecs, WideIdsTagsAndEntitiesFromBeforeTheBridgeWork) {
  enum class Wide : std::uint64_t {};
  entt::basic_registry<Wide> wide;
  const Wide gap = wide.create();
  const Wide entity = wide.create(Wide{(std::uint64_t{70'000} << 32U) + 3'000'000});
  wide.emplace<Size3>(gap);
  wide.emplace<Size3>(entity, Vec3{2, 3, 4});
  wide.destroy(gap);
  wide.emplace<Marked>(entity);
  wide.emplace<Quat>(entity, quarter_turn_y);
  EcsBridge other{wide};
  other.mirror_part<Marked>([&](Marked) { return Part{box}; });
  other.mirror_scale<Size3>(&Size3::value);
  other.mirror_rotation<Quat>();
  other.sync(scene);
  EXPECT_EQ(other.node(entity).scale(), (Vec3{2, 3, 4}));
  EXPECT_EQ(other.node(entity).rotation(), quarter_turn_y);
  EXPECT_EQ(other.entity(other.node(entity)), entity);
}

TEST(EcsLifetime, TheThreeMayBeMovedAndDestroyedInAnyOrder) {
  std::string order = "brs";
  do {
    entt::registry first_registry;
    EcsBridge first_bridge{first_registry};
    first_bridge.mirror_part<Part>();
    auto registry = std::make_unique<entt::registry>(std::move(first_registry));
    auto bridge = std::make_unique<EcsBridge<>>(std::move(first_bridge));
    bridge->mirror_pose<Pose>();
    const entt::entity entity = registry->create();
    registry->emplace<Part>(entity);
    registry->emplace<Pose>(entity, DVec3{5});
    Scene first_scene;
    bridge->sync(first_scene);
    auto scene = std::make_unique<Scene>(std::move(first_scene));
    const Node node = bridge->node(entity);
    EXPECT_EQ(node.position().x, 5);

    for (const char next : order) {
      next == 'b' ? bridge.reset() : (next == 'r' ? registry.reset() : scene.reset());
      if (registry) {
        registry->patch<Pose>(entity);
        registry->emplace<Part>(registry->create());
      }
      if (bridge && scene) {
        bridge->changed<Pose>();
        bridge->sync(*scene);
      }
      EXPECT_FALSE(node.alive()) << order;
      EXPECT_FALSE(bridge && bridge->node(entity)) << order;
    }
  } while (std::ranges::next_permutation(order).found);
}

}  // namespace
}  // namespace myriad::test
