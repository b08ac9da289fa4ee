#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Animated : public Program {
 protected:
  Animated() { animate(); }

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

TEST_F(Animated, FramesCoverTheClipWithoutItsEnd) {
  draw("render model.gltf -o 'frames/f##.png' --size 64x48 --background transparent --animation Slide --fps 2 " +
       from_front);
  for (const std::uint32_t frame : {0, 1, 2, 3}) {
    EXPECT_EQ(covered(image("frames/f0" + std::to_string(frame) + ".png")), (Rect{20 + (3 * frame), 12, 24, 24}));
  }
  EXPECT_FALSE(exists("frames/f04.png"));

  draw(
      "render model.gltf -o late%03d.png --depth-output late.pfm --size 64x48 --background transparent "
      "--animation Slide --time 1 --frames 2 --fps 1 " +
      from_front);
  EXPECT_EQ(covered(image("late000.png")).x, 26);
  EXPECT_EQ(covered(image("late001.png")).x, 32);
  EXPECT_NEAR(depth("late_0001.pfm").at(50, 24), 2, 1e-4);
}

TEST_F(Animated, CameraHoldsStillAndSeesEveryFrame) {
  draw(
      "render model.gltf -o f#.png --size 64x48 --background transparent --azimuth 0 --elevation 0 "
      "--animation Grow --frames 3 --fps 1");
  const Rect first = covered(image("f0.png"));
  const Rect last = covered(image("f2.png"));
  EXPECT_NEAR(last.height, 0.88 * 48, 1);
  EXPECT_NEAR(first.height, 0.44 * 48, 1);
}

TEST_F(Animated, TurntableGoesOnceAroundAtOneDistance) {
  model["materials"][0]["doubleSided"] = true;
  draw(
      "render model.gltf -o t#.png --normal-output n#.png --size 64x48 --azimuth 45 --elevation 0 --turntable 4 "
      "--background transparent");
  for (const std::string frame : {"0", "1", "2", "3"}) {
    EXPECT_EQ(image("n" + frame + ".png").at(32, 24).b, frame == "0" || frame == "3" ? 255 : 0) << frame;
    EXPECT_NEAR(covered(image("t" + frame + ".png")).height, 0.88 * 48, 1.5) << frame;
  }
  EXPECT_FALSE(exists("t4.png"));
  EXPECT_NEAR(image("t0.png").at(32, 24).g, image("t2.png").at(32, 24).g, 1);  // the light turns too
}

TEST_F(Animated, InterruptLeavesOnlyWholeFrames) {
  const Ran ran = shell(R"(
    { sh -c 'echo $$ >pid; exec "$myriad" render model.gltf -o f/#.png --size 64x48 --turntable 1000000 --stats $device'
      echo $? >code; } | { read -r line; kill -INT $(cat pid); cat >/dev/null; })");
  EXPECT_EQ(read("code"), "130\n") << ran.err;
  ASSERT_TRUE(exists("f/0.png"));
  for (const auto& entry : std::filesystem::directory_iterator{folder / "f"}) {
    EXPECT_EQ(entry.path().extension(), ".png");
    EXPECT_EQ(read_image(entry.path()).width, 64);
  }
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
