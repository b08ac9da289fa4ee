#include "base/heap_bytes.hpp"
#include "scene/scene_fixture.hpp"

namespace myriad::test {
namespace {

using Assets = SceneTest;

TEST_F(Assets, RemovingOneInUseLeavesItsObjectsWithNothingToDraw) {
  const Node node = add_box();
  scene.remove(box);
  const Mesh successor = scene.add_mesh(shapes::sphere());
  EXPECT_EQ(node.mesh(), box);
  EXPECT_TRUE(node.world_bounds().empty() && state.local_bounds(key_of(node)).empty());
  scene.remove(node);
  EXPECT_EQ(successor.usage().users + paint.usage().users, 0);
  EXPECT_EQ(scene.meshes(), std::vector{successor});
}

TEST_F(Assets, UsersBoundsFollowTheUsers) {
  add_box({-3, 0, 0});
  scene.add({.mesh = box}).set_position({5, 0, 0});
  EXPECT_TRUE(spans(box.users_bounds(), {-3.5, -0.5, -0.5}, {5.5, 0.5, 0.5}));
  box.set(shapes::box({2, 2, 2}));
  EXPECT_TRUE(spans(paint.users_bounds(), {-4, -1, -1}, {-2, 1, 1}));
  EXPECT_EQ(box.usage().users, 2);
  EXPECT_EQ(box.name(), "box");
}

TEST_F(Assets, BoundsGrowAtOnceAndShrinkWhenAskedOrInTime) {
  const Bounds unit = box.bounds();
  const std::vector home{box.data().positions[3]};
  const auto stretch_and_return = [&] {
    box.update_vertices({.first = 3, .positions = std::vector{Vec3{9, 0, 0}}});
    box.update_vertices({.first = 3, .positions = home});
    EXPECT_EQ(state.meshes[0].bounds.max.x, 9);
  };
  stretch_and_return();
  EXPECT_EQ(box.bounds(), unit);
  stretch_and_return();
  for (std::size_t count = 0; count < box.data().positions.size(); ++count) {
    box.update_vertices({.first = 3, .positions = home});
  }
  EXPECT_EQ(state.meshes[0].bounds, unit);
}

TEST_F(Assets, BadRangeUpdateWritesNothing) {
  const MeshData before = box.data();
  const std::vector<Vec3> good(2, Vec3{7});
  const std::vector<Vec3> bad{Vec3{0}, Vec3{not_a_number}};
  EXPECT_TRUE(refuses([&] { box.update_vertices({.positions = good, .normals = bad}); }, "normals[1] is not finite"));
  EXPECT_TRUE(refuses([&] { box.update_vertices({.first = 23, .positions = good}); }, "the mesh has 24"));
  EXPECT_TRUE(refuses([&] { box.update_vertices({.first = SIZE_MAX, .positions = good}); }, "positions"));
  EXPECT_TRUE(refuses([&] { box.update_vertices({.positions = good, .colors = std::vector<Color>(1)}); }, "colors"));
  EXPECT_TRUE(refuses([&] { box.update_indices(0, std::vector{5U, 24U}); }, "indices[1] is 24"));
  EXPECT_TRUE(refuses([&] { box.update_indices(36, std::vector{5U}); }, "the mesh has 36"));
  EXPECT_TRUE(refuses([&] { box.set_draw_count(37); }, "draw count"));
  EXPECT_TRUE(refuses([&] { box.set({.positions = good}); }, "multiple of 3"));
  EXPECT_EQ(box.data().positions, before.positions);
  EXPECT_EQ(box.data().indices, before.indices);
  EXPECT_FALSE(state.meshes[0].rewritten);
  box.set_draw_count(6);
  EXPECT_EQ(box.draw_count(), 6);
}

TEST_F(Assets, UpdateMayReadTheMeshItselfAndLeavesSharedDataAlone) {
  const std::shared_ptr<const MeshData> held = state.meshes[0].data;
  box.update_vertices({.first = 1, .positions = std::span{box.data().positions}.first(8)});
  box.update_vertices({.first = 2, .positions = std::span{box.data().positions}.subspan(1, 8)});
  EXPECT_EQ(held->positions, shapes::box().positions);
  EXPECT_EQ(box.data().positions[9], held->positions[7]);
}

TEST_F(Assets, MaterialWithARemovedTextureCanStillBeEdited) {
  const Texture texture = scene.add_texture(Image::filled({3, 2}), "wood");
  EXPECT_EQ(texture.name(), "wood");
  EXPECT_EQ(texture.image().width, 3);
  paint.set({.normal_map = {texture}});
  scene.remove(texture);
  paint.edit([](MaterialDesc& desc) { desc.roughness = 1; });
  EXPECT_EQ(paint.desc(), (MaterialDesc{.roughness = 1, .normal_map = {texture}}));
  EXPECT_TRUE(scene.textures().empty());
}

TEST_F(Assets, BadMaterialsAndImagesAreRefusedByName) {
  Scene other;
  const Texture foreign = other.add_texture(Image::filled({1, 1}));
  EXPECT_TRUE(refuses([&] { paint.set({.roughness = 1.5F}); }, "roughness is 1.5, but must be from 0 to 1"));
  EXPECT_TRUE(refuses([&] { paint.set({.normal_scale = not_a_number}); }, "normal_scale"));
  EXPECT_TRUE(refuses([&] { paint.set({.emissive_map = {.uv_set = 2}}); }, "emissive_map: uv_set"));
  EXPECT_TRUE(refuses([&] { paint.set({.normal_map = {.sampler = {.anisotropy = 0}}}); }, "anisotropy"));
  EXPECT_TRUE(is_stale([&] { return scene.add_material({.base_color_map = {foreign}}); }, "another scene"));
  EXPECT_TRUE(refuses([&] { return scene.add_texture(Image{}); }, "0 x 0"));
  EXPECT_TRUE(refuses([&] { foreign.set({2, 2, {{}}}); }, "2 x 2 and has 1 pixels"));
  EXPECT_EQ(scene.materials(), std::vector{paint});
  EXPECT_EQ(paint.desc().name, "paint");
}

TEST_F(Assets, LevelsMustBeInOrderAndBoundAllTheirMeshes) {
  const Mesh wide = scene.add_mesh(shapes::box({4, 1, 1}));
  LevelGroupDesc desc{{{box, {}, 10}, {wide, paint, 20}, {box}}};
  const LevelGroup levels = scene.add_levels(desc);
  EXPECT_EQ(levels.desc().levels[1].material, paint);
  EXPECT_EQ(scene.add({.levels = levels}).world_bounds(), wide.bounds());
  desc.metric = LevelMetric::screen_size;
  EXPECT_TRUE(refuses([&] { return scene.add_levels(desc); }, "levels[1] is out of order"));
  EXPECT_TRUE(refuses([&] { return scene.add_levels({}); }, "0 levels"));
  EXPECT_TRUE(refuses([&] { return scene.add_levels({std::vector<Level>(17, {box})}); }, "17 levels"));
  EXPECT_TRUE(is_stale([&] { return scene.add_levels({{{box, {}, 1}, {}}}); }, "levels[1]: the mesh handle is empty"));
}

/// A body with two parts and a lamp below it, and a second scene with a row of copies.
ModelData cart() {
  ModelData data{.name = "cart"};
  data.meshes = {{"cube", shapes::box()}};
  data.textures = {{"wood", Image::filled({1, 1})}};
  data.materials = {{.desc = {.name = "planks"}, .textures = {std::nullopt, std::nullopt, 0}}};
  data.level_groups = {{{{0, {}, 10}, {0}}, LevelMetric::distance}};
  Mat4 shifted{1};
  shifted[3].x = 5;
  data.nodes = {{.name = "body", .position = {0, 2, 0}, .parts = {{0, 0}, {.levels = 0}}, .children = {1}},
                {.name = "lamp", .position = {0, 0, 1}, .light = PointLight{.range = 3}, .lens = OrthographicLens{}},
                {.name = "row", .parts = {{0}}, .copies = {Mat4{1}, shifted}}};
  data.scenes = {{"one", {0}}, {"two", {2}}};
  return data;
}

using Models = SceneTest;

TEST_F(Models, CopiesShareMeshesAndMaterials) {
  const Model model = scene.add_model(cart());
  EXPECT_EQ(scene.node_count(), 0);
  const Node first = scene.spawn(model);
  const Node second = scene.spawn(model, {.name = "other", .position = {9, 0, 0}, .parent = first});
  EXPECT_EQ(first.name(), model.name());
  EXPECT_EQ(scene.node_count(), 6);
  EXPECT_EQ(scene.find("other").find("lamp").world_position(), DVec3(9, 2, 1));
  EXPECT_EQ(second.find("body").parts(), first.find("body").parts());
  EXPECT_EQ(model.meshes()[0].usage().users, 2);
  EXPECT_EQ(model.materials()[0].desc().normal_map.texture, model.textures()[0]);
  EXPECT_EQ(scene.cameras().size(), 2);
}

TEST_F(Models, InstancesBecomeChildNodes) {
  const Node row = scene.spawn(scene.add_model(cart()), {.scene = 1}).find("row");
  EXPECT_TRUE(row.parts().empty());
  EXPECT_EQ(row.children().size(), 2);
  EXPECT_TRUE(spans(row.world_bounds(), {-0.5, -0.5, -0.5}, {5.5, 0.5, 0.5}));
}

TEST_F(Models, WithoutScenesEveryRootIsSpawned) {
  ModelData data = cart();
  data.scenes.clear();
  EXPECT_EQ(scene.spawn(scene.add_model(data)).children().size(), 2);
}

TEST_F(Models, SpawnConvertsTheUpAxisAndEveryLength) {
  Scene workshop{{.up = UpAxis::z, .metres_per_unit = 0.01}};
  const Node copy = workshop.spawn(workshop.add_model(cart()));
  const Node lamp = copy.find("lamp");
  EXPECT_EQ(copy.parent_from_local(), DMat4{1});
  EXPECT_TRUE(close_to(lamp.world_position(), {0, -100, 200}, 1e-4));
  EXPECT_FLOAT_EQ(std::get<PointLight>(*lamp.light()).range, 300);
  EXPECT_DOUBLE_EQ(std::get<OrthographicLens>(*lamp.lens()).height, 200);
  EXPECT_DOUBLE_EQ(std::get<OrthographicLens>(*lamp.lens()).far_plane, 100'000);
  EXPECT_FLOAT_EQ(copy.find("body").parts()[1].levels.desc().levels[0].limit, 1000);
}

TEST_F(Models, BadOneIsRefusedWithItsPathAndAddsNothing) {
  const std::vector<std::pair<const char*, void (*)(ModelData&)>> faults{
      {"model \"cart\": meshes[0]: ", [](ModelData& d) { d.meshes[0].data.indices[0] = 99; }},
      {"levels.coarser[0]: indices[2] is 99", [](ModelData& d) { d.meshes[0].levels = {{{{0, 1, 99}}}}; }},
      {"number of levels", [](ModelData& d) { d.meshes[0].levels = {std::vector<DetailLevel>(max_levels)}; }},
      {"levels.pieces[0]: bounds", [](ModelData& d) { d.meshes[0].levels = {{}, {{}}}; }},
      {"textures[0]: ", [](ModelData& d) { d.textures[0].image.width = 2; }},
      {"materials[0]: texture 1 does not exist", [](ModelData& d) { d.materials[0].textures[0] = 1; }},
      {"level_groups[0]: levels[1]: mesh 4", [](ModelData& d) { d.level_groups[0].levels[1].mesh = 4; }},
      {"nodes[0]: parts[1]: material 1", [](ModelData& d) { d.nodes[0].parts[1].material = 1; }},
      {"nodes[0]: parts[0]: a part needs", [](ModelData& d) { d.nodes[0].parts[0] = {}; }},
      {"nodes[2]: copies[1]: ", [](ModelData& d) { d.nodes[2].copies[1][0][3] = 1; }},
      {"nodes[1]: position", [](ModelData& d) { d.nodes[1].position.x = not_a_number; }},
      {"nodes[1]: children[0]: node 3 does not", [](ModelData& d) { d.nodes[1].children = {3}; }},
      {"node 1 is already a child of node 0", [](ModelData& d) { d.nodes[2].children = {1}; }},
      {"\"body\" is its own ancestor", [](ModelData& d) { d.nodes[1].children = {0, 2}; }},
      {"scenes[1]: roots[0]: node 1 is no root", [](ModelData& d) { d.scenes[1].roots = {1}; }},
      {"listed twice", [](ModelData& d) { d.scenes[1].roots = {2, 2}; }},
      {"default scene 2", [](ModelData& d) { d.default_scene = 2; }},
      {"metres_per_unit", [](ModelData& d) { d.metres_per_unit = 0; }},
  };
  for (const auto& [words, spoil] : faults) {
    ModelData data = cart();
    spoil(data);
    EXPECT_TRUE(refuses([&] { return scene.add_model(data); }, words)) << words;
  }
  EXPECT_EQ(scene.meshes().size() + scene.materials().size() + scene.textures().size() + scene.models().size(), 2);
  const Model model = scene.add_model(cart());
  EXPECT_TRUE(refuses([&] { return scene.spawn(model, {.scene = 2}); }, "no scene 2"));
  EXPECT_TRUE(refuses([&] { return scene.spawn(model, {.scale = Vec3{not_a_number}}); }, "scale"));
  EXPECT_EQ(scene.node_count(), 0);
}

TEST_F(Models, AHundredThousandDeepSpawns) {
  ModelData data;
  for (ModelData::Index index = 1; index <= 100'000; ++index) {
    data.nodes.push_back({.position = {1, 0, 0}, .children = {index}});
  }
  data.nodes.push_back({.name = "tip"});
  EXPECT_EQ(scene.spawn(scene.add_model(std::move(data))).find("tip").world_position().x, 100'000);
}

TEST_F(Models, RemovalTakesCopiesAndAssetsAndNothingElse) {
  const Model model = scene.add_model(cart());
  scene.remove(scene.spawn(model));
  const Node bystander = add_box();
  scene.spawn(model, {.parent = scene.spawn(model)});
  scene.remove(model.textures()[0]);
  scene.remove(model);
  EXPECT_EQ(scene.nodes(), std::vector{bystander});
  EXPECT_EQ(scene.meshes(), std::vector{box});
  EXPECT_EQ(scene.materials(), std::vector{paint});
  EXPECT_TRUE(!model.alive() && state.lights.empty() && state.level_groups.count() == 0);
}

TEST_F(Assets, TenThousandRoundsOfAddingAndRemovingLeaveMemoryFlat) {
  const Model lasting = scene.add_model(cart());
  const ModelData data = cart();
  const auto idle_reader = state.subscribe();
  const auto run = [&](int rounds) {
    for (; rounds > 0; --rounds) {
      const Model model = scene.add_model(data);
      const Node copy = scene.spawn(model, {.name = "a name too long to fit inside a string"});
      scene.spawn(lasting, {.parent = copy}).set_material_override({.metallic = 1}, Reach::subtree);
      model.meshes()[0].update_indices(0, std::vector{1U});
      static_cast<void>(state.subscribe());
      scene.remove(model);
    }
    return std::vector<std::size_t>{
        state.nodes.size(),          state.meshes.size(),           state.materials.size(),
        state.textures.size(),       state.level_groups.size(),     state.appearances.size(),
        state.customisations.size(), state.models.size(),           state.models[0].spawned.size(),
        state.readers.size(),        idle_reader->mesh_edits.size()};
  };
  const std::vector<std::size_t> table_sizes = run(100);
  const std::size_t bytes = heap_bytes();
  EXPECT_EQ(run(10'000), table_sizes);
  EXPECT_LE(heap_bytes(), bytes + 8192);  // under a byte a round
}

}  // namespace
}  // namespace myriad::test
