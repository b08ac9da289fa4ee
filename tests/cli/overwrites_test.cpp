// No output replaces a file that its job reads.
#include <myriad/export.hpp>
#include <myriad/shapes.hpp>

#include "cli/program.hpp"

namespace myriad::test {
namespace {

using testing::HasSubstr;

/// The model has a texture. "yard.scene.json" names "box.glb", a prefab and a panorama.
class Overwrites : public Program {
 protected:
  Overwrites() {
    for (const char* name : {"chalk dust.png", "sky.png"}) {
      save_png(Image::filled({4, 2}, {9, 9, 9, 255}), folder / name);
    }
    model["images"] = R"([{"uri": "chalk%20dust.png"}])"_json;
    model["textures"] = R"([{"source": 0}])"_json;
    model["materials"][0]["emissiveTexture"]["index"] = 0;
    save_model({.meshes = {{.data = shapes::box()}}, .nodes = {{.parts = {{.mesh = 0}}}}}, folder / "box.glb");
    write("post.json", R"({"root": {}})");
    write("yard.scene.json", R"({"myriad": {"environment": {"panorama": "sky.png"}}, "nodes": [
        {"components": [{"component": "mesh_renderer", "mesh": "box.glb", "material": "none"}]},
        {"components": [{"component": "prefab_link", "path": "post.json"}]}]})");
  }

  /// Runs a script that must fail with these words, and leave the file as it was.
  void expect_kept(const std::string& file, const std::string& script, const std::string& words = "is an input") {
    std::ignore = shell(":");
    const std::string before = read(file);
    const Ran ran = shell(script);
    EXPECT_NE(ran.status, 0) << script;
    EXPECT_THAT(ran.err, HasSubstr(words)) << script;
    EXPECT_TRUE(!before.empty() && read(file) == before) << script;
  }
  static inline const std::string myriad = "\"$myriad\" ";
  static inline const std::string batch = myriad + "batch --size 8 $device ";
};

TEST_F(Overwrites, ConvertAndCookKeepAllThatTheyRead) {
  for (const std::string command : {"convert ", "cook "}) {
    const std::string start = myriad + command;
    expect_kept("box.glb", start + "yard.scene.json -o box.glb");
    expect_kept("square.bin", "ln -sf square.bin link.glb; " + start + "model.gltf -o link.glb");
    expect_kept("model.gltf", "ln -sf model.gltf link.glb; " + start + "model.gltf -o link.glb");
  }
  expect_kept("post.json", myriad + "convert yard.scene.json -o post.json");
}

TEST_F(Overwrites, OtherSpellingsAndLinksAreTheSameFile) {
  ASSERT_EQ(shell("mkdir sub; ln -s . here; ln -s box.glb soft.glb; ln box.glb hard.glb").status, 0);
  for (const char* name : {"./box.glb", "sub/../box.glb", "missing/../here/box.glb", "\"$PWD/box.glb\"",
                           "here/here/box.glb", "soft.glb", "hard.glb"}) {
    expect_kept("box.glb", myriad + "convert yard.scene.json -o " + name);
  }
}

TEST_F(Overwrites, FileIsStillCookedAndSavedInPlace) {
  EXPECT_EQ(run("convert box.glb -o ./box.glb").status, 0);
  EXPECT_EQ(run("cook box.glb -o box.glb").status, 0);
  EXPECT_TRUE(read_model(folder / "box.glb").meshes.at(0).levels);
  EXPECT_EQ(run("convert yard.scene.json -o yard.scene.json").status, 0);
  EXPECT_THAT(read("yard.scene.json"), HasSubstr(R"("mesh": "box.glb")"));
}

TEST_F(Overwrites, RenderAndBenchKeepAllThatTheyRead) {
  expect_kept("sky.png", myriad + "render yard.scene.json -o sky.png");
  expect_kept("post.json", myriad + "render yard.scene.json -o a.png --trace post.json");
  expect_kept("sky.png", myriad + "bench field --count 1 --environment sky.png --png sky.png");
  expect_kept("square.bin", myriad + "bench crowd --count 1 --model model.gltf --trace square.bin");
  write("f2.png", read("sky.png"));
  expect_kept("f2.png", myriad + "render box.glb --environment f2.png --turntable 3 -o f#.png");
  EXPECT_FALSE(exists("f0.png"));
}

TEST_F(Overwrites, BatchKeepsTheFilesOfEveryLineInEveryShard) {
  write("jobs.jsonl", R"({"file": "box.glb", "output": "chalk dust.png"}
      {"file": "box.glb", "output": "a.png", "trace": "post.json"}
      {"file": "model.gltf", "output": "b.png"}
      {"file": "yard.scene.json", "output": "c.png"})");
  expect_kept("chalk dust.png", batch + "jobs.jsonl --shard 0/2", "chalk dust.png is an input of line 3");
  expect_kept("post.json", batch + "jobs.jsonl", "post.json is an input of line 4");
  EXPECT_TRUE(exists("b.png") && exists("c.png") && !exists("a.png"));
}

TEST_F(Overwrites, BatchKeepsItsJobsAndItsState) {
  write("jobs.jsonl", R"({"file": "box.glb", "output": "a.png", "trace": "./jobs.jsonl"})");
  expect_kept("jobs.jsonl", batch + "jobs.jsonl");
  expect_kept("jobs.jsonl", batch + "- <jobs.jsonl");
  write("shard-0-of-1.jsonl", R"({"file": "box.glb", "output": "a.png"})");
  expect_kept("shard-0-of-1.jsonl", batch + "shard-0-of-1.jsonl --state .");
  write("jobs.jsonl", R"({"file": "box.glb", "output": "a.png", "trace": "shard-0-of-1.jsonl"})");
  expect_kept("shard-0-of-1.jsonl",
              batch + "jobs.jsonl --state . --shard 0/2; " + batch + "jobs.jsonl --state . --shard 1/2",
              "holds the batch's state");
}

}  // namespace
}  // namespace myriad::test
