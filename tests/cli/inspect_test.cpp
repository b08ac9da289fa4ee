#include <myriad/document.hpp>
#include <myriad/shapes.hpp>

#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Inspect = Program;

TEST_F(Inspect, CountsWhatIsStoredAndWhatIsDrawn) {
  model["nodes"].push_back({{"mesh", 0}, {"translation", {4, 0, 0}}});
  model["scenes"][0]["nodes"].push_back(1);
  model["extensionsUsed"] = {"ACME_glitter"};
  const json report = run("inspect model.gltf --json").json();
  EXPECT_EQ(report["objects"], 2);
  EXPECT_EQ(report["stored_triangles"], 2);
  EXPECT_EQ(report["triangles"], 4);
  EXPECT_EQ(report["bounds"]["max"], json({5, 1, 0}));
  EXPECT_THAT(report["warnings"].dump(), HasSubstr("ACME_glitter"));
  EXPECT_EQ(report["advice"], json::array());
  EXPECT_THAT(run("inspect model.gltf").out, HasSubstr("Nothing here will make it slow"));
}

TEST_F(Inspect, ListsTheNamesThatLabelTakesAsDoesARefusal) {
  model["nodes"][0]["name"] = "Roof";
  EXPECT_EQ(run("inspect model.gltf --json").json()["node_names"], json::array({"model", "Roof"}));
  EXPECT_THAT(run("render model.gltf -o out.png --label roof=1").err, HasSubstr("\"Roof\""));
}

TEST_F(Inspect, AdviceComesWorstFirstAndNamesTheMaterials) {
  model["extensionsUsed"] = {"KHR_lights_punctual"};
  model["extensions"]["KHR_lights_punctual"]["lights"] = json::parse(R"([{"type": "point"}])");
  model["materials"].push_back({{"name", "Leaf"}, {"doubleSided", true}});
  model["meshes"].push_back(model["meshes"][0]);
  model["meshes"][1]["primitives"][0]["material"] = 1;
  for (int i = 1; i <= 40; ++i) {
    model["nodes"].push_back({{"mesh", i == 1 ? 1 : 0}});
    model["nodes"][i]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    model["scenes"][0]["nodes"].push_back(i);
  }
  const json advice = run("inspect model.gltf --json").json()["advice"];
  ASSERT_EQ(advice.size(), 2);
  EXPECT_EQ(advice[0]["reason"], "lamps");
  EXPECT_EQ(advice[0]["count"], 40);
  EXPECT_EQ(advice[0]["severity"], "high");
  EXPECT_EQ(advice[1]["reason"], "cull_or_alpha");
  EXPECT_EQ(advice[1]["names"], json({"Leaf"}));
}

TEST_F(Inspect, GlassAndLayersCostTimeAndLampsWithARangeDoNot) {
  model["extensions"]["KHR_lights_punctual"]["lights"] = json::parse(R"([{"type": "point", "range": 2}])");
  model["materials"].push_back(
      json::parse(R"({"name": "Pane", "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})"));
  model["meshes"][0]["primitives"].push_back({{"attributes", {{"POSITION", 0}}}, {"material", 1}});
  for (int i = 1; i <= 40; ++i) {
    model["nodes"][i]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    model["scenes"][0]["nodes"].push_back(i);
  }
  const json advice = run("inspect model.gltf --json").json()["advice"];
  ASSERT_EQ(advice.size(), 2);
  EXPECT_EQ(advice[0]["reason"], "transmission");
  EXPECT_EQ(advice[0]["names"], json({"Pane"}));
  EXPECT_EQ(advice[1]["reason"], "shader");
}

TEST_F(Inspect, FlagsLargeUncookedMeshesAndHugeTextures) {
  constexpr std::size_t corners = 300'000;
  write("square.bin", std::string(corners * sizeof(Vec3), '\0'));
  model["accessors"][0]["count"] = corners;
  model["bufferViews"][0]["byteLength"] = model["buffers"][0]["byteLength"] = corners * sizeof(Vec3);
  save_png(Image::filled({4096, 384}), folder / "wide.png");
  model["images"] = json::parse(R"([{"uri": "wide.png"}])");
  model["textures"] = json::parse(R"([{"source": 0}])");
  model["materials"][0]["emissiveTexture"]["index"] = 0;
  const json advice = run("inspect model.gltf --json").json()["advice"];
  ASSERT_EQ(advice.size(), 2);
  EXPECT_EQ(advice[0]["reason"], "uncooked_mesh");
  EXPECT_EQ(advice[0]["count"], 100'000);
  EXPECT_EQ(advice[1]["reason"], "huge_texture");
  EXPECT_EQ(advice[1]["count"], 8);
}

/// Cubes in a square, each with a texture of its own. With a seed, they differ in all that can split a batch.
Scene textured_cubes(int count, std::optional<unsigned> seed = {}) {
  std::mt19937 dice{seed.value_or(0)};
  const auto rarely = [&] { return seed && dice() % 24 == 0; };
  Scene scene;
  MeshData tinted = shapes::box();
  tinted.colors.resize(tinted.positions.size());
  const std::array meshes{scene.add_mesh(shapes::box()), scene.add_mesh(tinted)};
  const auto texture = [&](int index) {
    return scene.add_texture(Image::filled({rarely() ? 2U : 4U, 4}, {static_cast<std::uint8_t>(index), 0, 0, 255}));
  };
  for (int index = 0; index < count; ++index) {
    MaterialDesc desc{.unlit = rarely(), .base_color_map = {texture(index)}};
    desc.base_color_map.sampler.wrap_u = rarely() ? Wrap::clamp : Wrap::repeat;
    desc.emissive_map.texture = rarely() ? texture(index) : Texture{};
    scene.add_tree({.mesh = meshes[rarely() ? 1 : 0],
                    .material = scene.add_material(desc),
                    .position = {2 * (index % 16), 2 * (index / 16), 0},
                    .scale = {rarely() ? -1 : 1, 1, 1},
                    .color = {1, 1, 1, rarely() ? 0.5F : 1},
                    .visible = !rarely(),
                    .billboard = rarely(),
                    .material_override = {.alpha_mode = rarely() ? std::optional{AlphaMode::masked} : std::nullopt}});
  }
  return scene;
}

TEST_F(Inspect, TexturesOfOneSizeCostNoDraws) {
  std::ignore = save_document(textured_cubes(64), folder / "a.scene.json");
  const json report = run("inspect a.scene.json --json").json();
  EXPECT_EQ(report["textures"], 64);
  EXPECT_EQ(report["advice"], json::array());
}

TEST_F(Inspect, BatchesAndTheirReasonsAreThoseOfARealFrame) {
  for (const Scene& scene : {textured_cubes(15), textured_cubes(300), textured_cubes(40, 1), textured_cubes(70, 2)}) {
    std::ignore = save_document(scene, folder / "a.scene.json");
    const json report = run("inspect a.scene.json --json").json();
    const json frame = draw("render a.scene.json -o a.png --size 64 --no-culling --stats").json();
    int batches = 1;
    for (const json& finding : report["advice"]) {
      if (finding["unit"] == "extra draws") {
        EXPECT_EQ(finding["count"], frame["unfolded"].at(finding["reason"].get<std::string>())) << finding;
        batches += finding["count"].get<int>();
      }
    }
    EXPECT_GT(batches, 1);
    EXPECT_EQ(frame["batches"], batches);
  }
}

}  // namespace
}  // namespace myriad::test
