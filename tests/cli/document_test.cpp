#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// A cube 2 m across, whose front covers the 24 x 24 pixels at the centre of its camera's picture, under a blue sky.
class Document : public Program {
 protected:
  [[nodiscard]] Image shown(const std::string& flags = "") const {
    write("a.scene.json", document.dump());
    draw("render a.scene.json -o out.png --size 64x48 " + flags);
    return image("out.png");
  }
  [[nodiscard]] Rect outline(const std::string& flags = "") const {
    return covered(shown("--background transparent " + flags));
  }
  json& cube() { return document["nodes"][0]; }

  json document = R"({"version": 1, "nodes": [
    {"name": "Cube", "transform": {"scale": {"x": 2, "y": 2, "z": 2}},
     "components": [{"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow"}]},
    {"name": "Eye", "components": [{"component": "camera", "eye": {"z": 3}, "fovYDegrees": 90}]},
    {"components": [{"component": "skybox", "type": "SolidColor", "horizonColor": "#0000ff"},
                    {"component": "light", "type": "Directional", "direction": {"z": 1}, "intensity": 0.25},
                    {"component": "tone_mapping", "exposure": 2}]}]})"_json;
};

TEST_F(Document, PrimaryCameraIsTheDefaultAndFlagsBeatIt) {
  EXPECT_EQ(outline(), (Rect{20, 12, 24, 24}));
  EXPECT_EQ(outline("--eye=0,0,5"), (Rect{26, 18, 12, 12}));
  EXPECT_EQ(outline("--eye=3,0,0"), (Rect{20, 12, 24, 24}));
  EXPECT_EQ(outline("--fov 143.13"), (Rect{28, 20, 8, 8}));
  EXPECT_EQ(outline("--azimuth 0 --elevation 0 --no-msaa"), (Rect{11, 3, 42, 42}));
}

TEST_F(Document, SkyLightAndExposureAreItsOwnUnlessAFlagIsGiven) {
  const Image own = shown();
  EXPECT_EQ(own.at(0, 0), (Rgba8{0, 0, 255, 255}));
  EXPECT_EQ(shown("--background '#ff0000'").at(0, 0), (Rgba8{255, 0, 0, 255}));
  EXPECT_TRUE(shown("--exposure 2") == own);
  EXPECT_LT(shown("--exposure 1").at(32, 24).b + 20, own.at(32, 24).b);
  EXPECT_TRUE(shown("--environment none") == own);
  EXPECT_GT(shown("--environment studio").at(32, 24).g, own.at(32, 24).g);
}

TEST_F(Document, UnknownNameFailsUnlessItGetsAPlaceholderAndInspectListsIt) {
  cube()["components"][0]["mesh"] = "cub";
  EXPECT_GT(outline("--placeholders").width, 0);
  const Ran refused = run("render a.scene.json -o refused.png");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("nodes[0].components[0].mesh"), HasSubstr("\"cube\"")));

  const Ran listed = run("inspect a.scene.json --json");
  ASSERT_EQ(listed.status, 0) << listed.err;
  EXPECT_EQ(listed.json()["unknown_assets"],
            R"([{"kind": "mesh", "name": "cub", "path": "nodes[0].components[0].mesh", "nearest": "cube"}])"_json);
  EXPECT_THAT(run("inspect a.scene.json").out, HasSubstr("unknown    mesh \"cub\""));
}

TEST_F(Document, NothingToDrawGivesTheBackgroundAndAWarning) {
  document["nodes"].erase(0);
  EXPECT_TRUE(shown() == Image::filled({64, 48}, {0, 0, 255, 255}));
  EXPECT_THAT(read("stderr"), testing::ContainsRegex("warning.*nothing to draw"));
}

TEST_F(Document, SkyAloneIsSeenLevel) {
  document =
      R"({"nodes": [{"components": [{"component": "skybox", "horizonColor": "#000", "zenithColor": "#f00"}]}]})"_json;
  const Image sky = shown();
  EXPECT_GT(sky.at(32, 20).r, 0);
  EXPECT_EQ(sky.at(32, 28).r, 0);
}

TEST_F(Document, TimeMovesItAndABatchCanGoBackInTime) {
  cube()["components"].push_back(R"({"component": "keyframe_animation", "duration": 4,
      "position": [{"time": 0, "value": {"y": 0}}, {"time": 4, "value": {"y": 1}}]})"_json);
  EXPECT_EQ(outline("--time 2"), (Rect{20, 6, 24, 24}));
  write("jobs.jsonl", R"({"file": "a.scene.json", "output": "late.png", "time": 3}
                         {"file": "a.scene.json", "output": "f#.png", "frames": 3, "fps": 1}
                         {"file": "a.scene.json", "output": "early.png", "time": 1}
                         {"file": "a.scene.json", "output": "start.png"})");
  draw("batch jobs.jsonl --size 64x48 --background transparent");
  for (const auto& [name, top] : {std::pair{"late", 3}, {"f0", 12}, {"f2", 6}, {"early", 9}, {"start", 12}}) {
    EXPECT_EQ(covered(image(std::string{name} + ".png")).y, top) << name;
  }
}

}  // namespace
}  // namespace myriad::test
