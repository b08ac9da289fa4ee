#include <gmock/gmock.h>

#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using List = PropertyValue::List;
using OwnValues = SceneTest;

const Properties pump{{"part", "A-113"}, {"mass", 2.5}, {"ports", List{1, 2}}, {"maker", Properties{{"name", "Ünal"}}}};

PropertyValue nested(std::size_t lists) {
  PropertyValue value = 1;
  for (; lists > 0; --lists) {
    value = List(1, value);
  }
  return value;
}

TEST(PropertyValues, EachKindComesBackAsItself) {
  EXPECT_EQ(pump["part"].text(), "A-113");
  EXPECT_EQ(pump["mass"].number(), 2.5);
  EXPECT_EQ(pump["ports"].list().at(1).integer(), 2);
  EXPECT_EQ(pump["maker"]["name"].text(), "Ünal");
  EXPECT_EQ(PropertyValue{true}.flag(), true);
  EXPECT_TRUE(pump["missing"]["deeper"].is_null());
  EXPECT_EQ(pump.find("missing"), nullptr);
  EXPECT_EQ(pump["mass"].integer(), std::nullopt);
  EXPECT_EQ(pump["part"].number(), std::nullopt);
  EXPECT_EQ(PropertyValue{1}.flag(), std::nullopt);
}

TEST(PropertyValues, NumbersAreEqualByValueToTheLastBit) {
  EXPECT_EQ(PropertyValue{1}, PropertyValue{1.0});
  EXPECT_EQ(PropertyValue{std::uint64_t{1} << 63U}, PropertyValue{0x1p63});
  EXPECT_NE(PropertyValue{(std::int64_t{1} << 53) + 1}, PropertyValue{0x1p53});
  EXPECT_NE(PropertyValue{1}, PropertyValue{true});
  EXPECT_NE(PropertyValue{1}, PropertyValue{"1"});
}

TEST(PropertyValues, JsonComesBackToTheDigit) {
  const std::string text = R"({ "": null, "big": 18446744073709551615, "empty": {}, "least": -9223372036854775808, )"
                           R"("list": [true, 2.0, 1e+300, []], "text": "a\"\\\n\u0001笑" })";
  EXPECT_EQ(Properties::from_json(text).json(), text);
  EXPECT_EQ(Properties::from_json(R"({"b": 1, "a": 2, "b": 3})").json(), R"({ "a": 2, "b": 3 })");
  EXPECT_TRUE(refuses([] { return Properties::from_json("[1]"); }, "must be an object", ErrorCode::bad_file));
  EXPECT_TRUE(refuses([] { return Properties::from_json(R"({"a": [1e999]})"); }, "a[0]: ", ErrorCode::bad_file));
}

TEST(PropertyValues, AChangeLeavesCopiesAlone) {
  Properties changed = pump;
  changed.set("mass", 3);
  changed.set("a", nullptr);
  changed.erase("ports");
  changed.erase("missing");
  EXPECT_EQ(changed.json(), R"({ "a": null, "maker": { "name": "Ünal" }, "mass": 3, "part": "A-113" })");
  EXPECT_EQ(pump["mass"], 2.5);
  Properties one{{"only", 1}};
  one.erase("only");
  EXPECT_TRUE(one.empty());
}

TEST(PropertyValues, WhatNoFileHoldsIsRefusedByName) {
  Properties properties = pump;
  EXPECT_TRUE(refuses([&] { properties.set("mass", List{1, not_a_number}); }, "\"mass\" holds nan"));
  EXPECT_TRUE(refuses([&] { properties.set("part", "caf\xe9"); }, "\"part\" holds text that is not UTF-8"));
  EXPECT_TRUE(refuses([&] { properties.set("caf\xe9", 1); }, "is not UTF-8"));
  EXPECT_TRUE(refuses([&] { properties.set("deep", nested(max_property_depth)); }, "64 deep", ErrorCode::limit));
  EXPECT_EQ(properties, pump);
  properties.set("deep", nested(max_property_depth - 1));
  EXPECT_EQ(Properties::from_json(properties.json()), properties);
}

TEST_F(OwnValues, EveryKindOfHandleKeepsItsOwnAndNothingRedraws) {
  const Node node = add_box();
  const Model model = scene.add_model({});
  state.publish();
  const auto check = [](auto owner) {
    EXPECT_TRUE(owner.properties().empty());
    owner.set_properties(pump);
    owner.set_property("mass", 4);
    EXPECT_EQ(owner.property("mass"), 4);
    EXPECT_EQ(owner.property("part"), "A-113");
  };
  check(node);
  check(box);
  check(paint);
  check(model);
  EXPECT_FALSE(state.pending.any());
  EXPECT_EQ(paint.desc().properties["mass"], 4);
  box.set(shapes::sphere());
  paint.edit([](MaterialDesc& desc) { desc.roughness = 1; });
  EXPECT_EQ(box.property("mass"), 4);
  EXPECT_EQ(paint.property("mass"), 4);
}

TEST_F(OwnValues, CopiesStartEqualAndThenGoTheirOwnWays) {
  const Node top = scene.add_tree({.children = {{.properties = pump}}});
  const Node original = top.children().at(0);
  const Node copy = scene.duplicate(top).children().at(0);
  EXPECT_EQ(copy.components().properties, pump);
  copy.set_property("part", "B");
  EXPECT_EQ(original.property("part"), "A-113");
  scene.remove(original);
  EXPECT_TRUE(scene.add().properties().empty());
  EXPECT_TRUE(is_stale([&] { return original.properties(); }, "removed"));
}

TEST_F(OwnValues, SpawnedNodesHaveTheModels) {
  const Model model =
      scene.add_model({.meshes = {{.data = shapes::box(), .properties = {{"kind", "box"}}}},
                       .nodes = {{.name = "plain"}, {.name = "pump", .parts = {{0}}, .properties = pump}},
                       .copyright = "(c) Us",
                       .properties = {{"author", "Us"}}});
  scene.spawn(model).find("pump").set_property("mass", 0);
  const Node second = scene.spawn(model);
  EXPECT_EQ(second.find("pump").properties(), pump);
  EXPECT_TRUE(second.find("plain").properties().empty());
  EXPECT_EQ(second.find("pump").mesh().property("kind"), "box");
  EXPECT_EQ(model.copyright(), "(c) Us");
  EXPECT_EQ(model.property("author"), "Us");
}

TEST_F(OwnValues, SearchFindsAKeyOrAKeyWithAValue) {
  const std::vector nodes{add_box(), add_box(), add_box(), add_box(), add_box()};
  nodes[3].set_property("floor", 2.0);
  nodes[0].set_property("floor", 2);
  nodes[1].set_property("floor", nullptr);
  nodes[2].set_property("floor", 2);
  scene.remove(nodes[2]);
  EXPECT_THAT(scene.find_by_property("floor"), ElementsAre(nodes[0], nodes[1], nodes[3]));
  EXPECT_THAT(scene.find_by_property("floor", 2), ElementsAre(nodes[0], nodes[3]));
  EXPECT_THAT(scene.find_by_property("floor", "2"), IsEmpty());
  EXPECT_THAT(scene.find_by_property("roof"), IsEmpty());
}

TEST_F(OwnValues, NodesPayNothingUntilOneIsSet) {
  ModelData data{.metres_per_unit = 1000, .nodes = std::vector<ModelData::Node>(100)};
  const Node copy = scene.spawn(scene.add_model(std::move(data)));
  scene.duplicate(copy).set_properties({});
  state.publish();
  EXPECT_EQ(state.nodes.properties.size(), 0);
  EXPECT_EQ(state.nodes.exact_scales.size(), 0);
  EXPECT_EQ(state.nodes.child_world_corrections.size(), 0);
}

TEST_F(OwnValues, AttributesAreSetAndRemovedWithoutAnUpload) {
  const Mesh line = scene.add_mesh({.topology = Topology::lines,
                                    .positions = {{0, 0, 0}, {1, 0, 0}},
                                    .attributes = {{"heat", {std::vector{20.0, not_a_number}}}}});
  state.publish();
  const std::shared_ptr<const MeshData> held_by_a_job = state.meshes[detail::Access::ref(line).index].data;
  line.set_attribute("flow", Attribute{std::vector<std::int8_t>{127, -128, 0, 1}, 2, true});
  EXPECT_FALSE(state.pending.any());
  EXPECT_EQ(held_by_a_job->attributes.size(), 1);
  const std::vector<Vec3> moved{{5, 5, 5}};
  line.update_vertices({.positions = moved});

  const Attribute& flow = line.data().attributes.at("flow");
  EXPECT_EQ(flow.size(), 2);
  EXPECT_EQ(flow.at(0, 0), 1);
  EXPECT_EQ(flow.at(0, 1), -1);
  EXPECT_EQ(flow.at(1, 1), 1.0 / 127);
  EXPECT_STREQ(flow.type_name(), "int8");
  EXPECT_TRUE(refuses([&] { return flow.at(2); }, "vertex 2"));
  EXPECT_EQ(line.data().attributes.at("heat").at(0), 20);
  line.set_attribute(line.data().attributes.begin()->first, {});
  EXPECT_THAT(line.data().attributes, ElementsAre(testing::Key("heat")));
}

TEST_F(OwnValues, AttributesThatDoNotFitAreRefusedByName) {
  const std::vector<float> each(box.data().positions.size());
  EXPECT_TRUE(refuses([&] { box.set_attribute("heat", Attribute{each, 2}); }, "\"heat\" has 24 values"));
  EXPECT_TRUE(refuses([&] { box.set_attribute("heat", Attribute{each, 0}); }, "1 to 4"));
  EXPECT_TRUE(refuses([&] { box.set_attribute("heat", Attribute{each, 1, true}); }, "is normalized"));
  EXPECT_TRUE(refuses([&] { box.set_attribute("", Attribute{each}); }, "needs a name"));
  EXPECT_THAT(box.data().attributes, IsEmpty());
  MeshData data = box.data();
  data.attributes["short"] = {std::vector{1.F}};
  EXPECT_TRUE(refuses([&] { return scene.add_mesh(data); }, "\"short\" has 1 values"));
}

}  // namespace
}  // namespace myriad::test
