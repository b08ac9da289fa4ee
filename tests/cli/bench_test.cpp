#include <fmt/format.h>

#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;
using Bench = Program;

TEST_F(Bench, OpenScenesHaveMostOfTheirObjectsInView) {
  for (const auto& [workload, objects] : {std::pair{"scatter --count 500", 500},
                                          {"ghosts --count 500", 500},
                                          {"assembly --count 50", 50},
                                          {"forest --count 400", 801},
                                          {"statues --count 400", 400},
                                          {"cloud --count 10000 --finished", 1}}) {
    const json report = draw(fmt::format("bench {} --no-occlusion{}", workload, briefly)).json();
    EXPECT_EQ(report["objects"], objects) << workload;
    EXPECT_GT(report["drawn"], objects / 4) << workload;
  }
}

TEST_F(Bench, StillFieldAndUniqueTakeTwoDrawsAndUnderFourKilobytes) {
  for (const std::string workload : {"field", "unique"}) {
    const json report = draw(fmt::format("bench {} --count 1000{}", workload, briefly)).json();
    EXPECT_EQ(report["workload"], workload);
    EXPECT_EQ(report["frames"], 2);
    EXPECT_EQ(report["objects"], 1000);
    EXPECT_GT(report["drawn"], 20);
    EXPECT_GT(report["frustum_culled"], 700);
    EXPECT_THAT(report["draws"]["opaque"].get<int>(), testing::AnyOf(1, 2));
    EXPECT_LT(report["upload_bytes"], 4096);
    EXPECT_GE(report["total_draws"], report["draws"]["opaque"]);
    for (const char* figure : {"frame_ms", "frame_ms_p99", "cpu_ms", "peak_rss_mb", "first_frame_s"}) {
      EXPECT_GT(report.at(figure).get<double>(), 0) << figure;
    }
    EXPECT_TRUE(report["gpu_ms"].is_object());
  }
}

TEST_F(Bench, SetterAndBulkMoveTheFieldAlike) {
  const std::string field = "bench field --count 3000" + briefly;
  draw(field + " --png still.png");
  EXPECT_GT(draw(field + " --moving --png setter.png").json()["upload_bytes"], 3000 * 4);
  draw(field + " --moving --bulk --png bulk.png");
  EXPECT_EQ(read("setter.png"), read("bulk.png"));
  EXPECT_NE(read("setter.png"), read("still.png"));
}

TEST_F(Bench, ChurnKeepsEveryCellFilled) {
  EXPECT_EQ(draw("bench churn --count 1000 --png churn.png" + briefly).json()["objects"], 1000);
  draw("bench field --count 1000 --png field.png" + briefly);
  EXPECT_EQ(read("churn.png"), read("field.png"));
}

TEST_F(Bench, CityHasShadowsAndTheFieldNoneUnlessTold) {
  const auto maps = [&](const std::string& words) {
    return draw("bench " + words + briefly).json()["draws"]["shadow"].size();
  };
  EXPECT_EQ(maps("city --count 16000"), 4);
  EXPECT_EQ(maps("city --count 16 --shadows off"), 0);
  EXPECT_EQ(maps("field --count 27"), 0);
}

TEST_F(Bench, LampsAllMoveInAFieldOfAHundredThousand) {
  const json report = draw("bench lamps --count 2000" + briefly).json();
  EXPECT_EQ(report["count"], 2000);
  EXPECT_EQ(report["objects"], 100'000);
  EXPECT_GT(report["upload_bytes"], 2000 * sizeof(Vec3));
}

TEST_F(Bench, EachEffectChangesThePicture) {
  const std::string city = "bench city --count 1600 --shadows off --png out.png" + briefly;
  draw(city);
  const std::string plain = read("out.png");
  for (const char* flags : {"--ao-radius 3", "--saturation 0", "--fxaa", "--taa", "--select 64", "--fog 0.05",
                            "--sky gradient", "--environment studio", "--section=0,5,0,0,1,0"}) {
    draw(city + ' ' + flags);
    EXPECT_NE(read("out.png"), plain) << flags;
  }
}

TEST_F(Bench, CityAndScanHaveTheirStatedTriangles) {
  const std::string everything = " --no-culling --no-lod" + briefly;
  const json city = draw("bench city --count 16" + everything).json();
  EXPECT_EQ(city["objects"], 17);
  EXPECT_EQ(city["triangles"], 2 + 12 + (15 * 5120));

  const json scan = draw("bench scan --count 18000 --rays 400" + everything).json();
  EXPECT_EQ(scan["triangles"], 18000);
  EXPECT_NEAR(scan["rays"]["pixel_hits"].get<int>(), 190, 50);  // the horizon halves the picture
}

}  // namespace
}  // namespace myriad::test
