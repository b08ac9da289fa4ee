#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// The square has a morph target that doubles it. In 2 seconds, "Slide" moves it 1 m along X and "Grow" applies that.
class Animated : public Program {
 protected:
  Animated() {
    const std::array<float, 10> keys{0, 2, 0, 1, 0, 0, 0, 1, 0, 0};
    write("keys.bin", {reinterpret_cast<const char*>(keys.data()), sizeof keys});
    model["buffers"].push_back({{"uri", "keys.bin"}, {"byteLength", sizeof keys}});
    model["bufferViews"].push_back({{"buffer", 1}, {"byteLength", sizeof keys}});
    for (const auto& [offset, type] : {std::pair{0, "SCALAR"}, {8, "SCALAR"}, {16, "VEC3"}}) {
      model["accessors"].push_back(
          {{"bufferView", 1}, {"byteOffset", offset}, {"componentType", 5126}, {"count", 2}, {"type", type}});
    }
    model["meshes"][0].update(R"({"name": "Card", "extras": {"targetNames": ["Double"]}})"_json);
    model["meshes"][0]["primitives"][0]["targets"][0]["POSITION"] = 0;
    model["animations"] = R"([
      {"name": "Slide", "samplers": [{"input": 1, "output": 3}],
       "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
      {"name": "Grow", "samplers": [{"input": 1, "output": 2}],
       "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}])"_json;
  }

  [[nodiscard]] Rect shown(const std::string& flags) const {
    return covered(picture("--background transparent " + flags));
  }
};

TEST_F(Animated, ClipIsChosenByNameOrIndexAndHoldsPastItsEnd) {
  EXPECT_EQ(shown(from_front), (Rect{20, 12, 24, 24}));
  EXPECT_EQ(shown(from_front + "--animation Slide --time 1"), (Rect{26, 12, 24, 24}));
  EXPECT_EQ(shown(from_front + "--animation 0 --time 5"), (Rect{32, 12, 24, 24}));
  EXPECT_EQ(shown(from_front + "--animation Grow --time 1"), (Rect{14, 6, 36, 36}));
  EXPECT_THAT(run("render model.gltf -o out.png --animation Run").err, HasSubstr(R"(0 "Slide", 1 "Grow")"));
}

TEST_F(Animated, CameraFramesThePose) {
  const Rect stored = shown("");
  EXPECT_GT(stored.height, 36);
  EXPECT_EQ(shown("--animation Slide --time 2"), stored);
  EXPECT_EQ(shown("--animation Grow --time 2"), stored);
}

TEST_F(Animated, InspectListsClipsSkinsAndMorphTargets) {
  model["skins"][0]["joints"] = json::array({0});
  const json report = run("inspect model.gltf --json").json();
  EXPECT_EQ(report["clips"], R"([{"name": "Slide", "seconds": 2}, {"name": "Grow", "seconds": 2}])"_json);
  EXPECT_EQ(report["skins"], R"([{"joints": 1}])"_json);
  EXPECT_EQ(report["morph_targets"], R"([{"mesh": "Card", "names": ["Double"]}])"_json);
  EXPECT_THAT(run("inspect model.gltf").out, testing::AllOf(HasSubstr(R"(1 "Grow", 2 s)"), HasSubstr(R"(0 "Double")")));
}

TEST_F(Animated, CrowdTakesAModel) {
  EXPECT_EQ(draw("bench crowd --model model.gltf --count 9 --no-culling" + briefly).json()["triangles"], 2 + (9 * 2));
}

using Bench = Program;

TEST_F(Bench, CrowdOfAThousandIsInViewAndTakesAtMostFourDraws) {
  const json report = draw("bench crowd --count 1000" + briefly).json();
  EXPECT_EQ(report["objects"], 1001);
  EXPECT_LE(report["frustum_culled"], 100);
  EXPECT_THAT(report["draws"]["opaque"].get<int>(), testing::AllOf(testing::Ge(1), testing::Le(4)));
  EXPECT_EQ(report["draws"]["shadow"].size(), 1);
}

TEST_F(Bench, CrowdHasItsStatedTrianglesAndMoves) {
  const std::string crowd = "bench crowd --count 4 --no-lod --no-culling" + briefly;
  EXPECT_EQ(draw(crowd + " --png early.png").json()["triangles"], 2 + (4 * 490));
  draw(crowd + " --frames 12 --png late.png");
  EXPECT_NE(read("early.png"), read("late.png"));
}

TEST_F(Bench, ParticlesFillMostOfThePicturesHeightAndStayInsideIt) {
  draw("bench particles --count 5000 --background transparent --png out.png" + briefly + " --size 200x120");
  const Rect sparks = covered(read_image(folder / "out.png"));
  EXPECT_GT(sparks.height, 80);
  EXPECT_GT(sparks.y, 0);
  EXPECT_LT(sparks.y + sparks.height, 120);
}

TEST_F(Bench, InterpolatedFieldIsBetweenItsPosesAndUploadsNone) {
  const std::string field = "bench field --count 3000" + briefly;
  draw(field + " --png still.png");
  EXPECT_LT(draw(field + " --interpolated --png between.png").json()["upload_bytes"], 4096);
  EXPECT_NE(read("between.png"), read("still.png"));
}

}  // namespace
}  // namespace myriad::test
