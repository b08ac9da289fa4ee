#include "cli/program.hpp"

namespace myriad::test {
namespace {

using CookCommand = Program;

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

}  // namespace
}  // namespace myriad::test
