#include "cli/program.hpp"

namespace myriad::test {
namespace {

using CookCommand = Program;
using ConvertCommand = Program;

TEST_F(CookCommand, WritesOneFileThatLoadsAsCooked) {
  ASSERT_EQ(run("cook model.gltf -o out.GLB").status, 0);
  std::filesystem::remove(folder / "square.bin");
  const ModelData cooked = read_model(folder / "out.GLB");
  EXPECT_EQ(cooked.meshes.at(0).data.positions.size(), 4);
  EXPECT_TRUE(cooked.meshes[0].levels);
}

TEST_F(CookCommand, BadFileOrOutputNameWritesNothing) {
  EXPECT_EQ(run("cook model.gltf -o out.gltf").status, 2);
  model["accessors"][0]["count"] = 7;
  const Ran ran = run("cook model.gltf -o out.glb");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, testing::HasSubstr("model.gltf: accessors[0]: "));
  EXPECT_FALSE(exists("out.glb") || exists("out.gltf"));
}

TEST_F(CookCommand, DocumentBecomesItsObjectsAsTheyStand) {
  write("a.scene.json", R"({"nodes": [{"transform": {"position": {"x": 3}}, "children": [
    {"components": [{"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow"}]},
    {"components": [{"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow"},
                    {"component": "pbr_material", "metallic": 0.75}]}]}]})");
  const Ran ran = run("cook a.scene.json -o out.glb");
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.err, testing::HasSubstr("left out"));
  const ModelData cooked = read_model(folder / "out.glb");
  ASSERT_EQ(cooked.nodes.size(), 2);
  EXPECT_EQ(cooked.materials.at(*cooked.nodes[1].parts.at(0).material).desc.metallic, 0.75);
  EXPECT_TRUE(cooked.meshes.at(0).levels);
  EXPECT_EQ(run("inspect out.glb --json").json()["bounds"]["max"], nlohmann::json({3.5, 0.5, 0.5}));
  EXPECT_EQ(shell("ls -A | grep -c myriad-").out, "0\n");
}

TEST_F(ConvertCommand, GlbAndDocumentShowTheSameSquare) {
  ASSERT_EQ(run("convert model.gltf -o one.glb").status, 0);
  const Ran converted = run("convert one.glb -o two.scene.json");
  ASSERT_EQ(converted.status, 0) << converted.err;
  EXPECT_THAT(converted.out, testing::StartsWith("two.scene.json\n"));
  std::filesystem::remove(folder / "square.bin");
  for (const char* file : {"one.glb", "two.scene.json"}) {
    draw("render -o out.png --size 64x48 --background transparent " + from_front + file);
    EXPECT_EQ(covered(image("out.png")), (Rect{20, 12, 24, 24})) << file;
  }
}

}  // namespace
}  // namespace myriad::test
