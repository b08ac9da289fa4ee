#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// OpenCV's camera, 2 m in front of the square.
const std::string calibrated = "--intrinsics 24,24,31.5,23.5 --rvec=3.14159265,0,0 --tvec=0,0,2 ";

class SensorFlags : public Program {
 protected:
  /// Of a .npy of 64 x 48 pixels.
  template <class Pixel>
  [[nodiscard]] Pixel pixel_of(const std::string& name, std::size_t x, std::size_t y) const {
    Pixel pixel{};
    read(name).copy(reinterpret_cast<char*>(&pixel), sizeof pixel, 128 + (((y * 64) + x) * sizeof pixel));
    return pixel;
  }
};

TEST_F(SensorFlags, EachChannelIsWrittenAsItsExtensionSays) {
  model["nodes"][0]["name"] = "Square";
  draw(
      "render model.gltf --size 64x48 -o a.jpg --depth-output d.npy --ray-depth --position-output p.npy "
      "--normal-output n.exr --label Square=300 --label-output l.png --png16 --objects-output o.json " +
      calibrated);
  EXPECT_EQ(image("a.jpg").width, 64);
  EXPECT_NEAR(pixel_of<float>("d.npy", 43, 12), std::sqrt(4 + (2 * std::pow(11.5 / 12, 2))), 1e-4);
  EXPECT_LT(glm::distance(pixel_of<Vec3>("p.npy", 43, 12), {11.5 / 12, 11.5 / 12, 0}), 1e-4);
  EXPECT_THAT(read("n.exr"), testing::StartsWith("\x76\x2f\x31\x01"));
  EXPECT_EQ(read("l.png").at(24), 16);
  json object = json::parse(read("o.json")).at(0);
  object.erase("id");
  EXPECT_EQ(object, R"({"name": "Square", "label": 300, "pixels": 576, "box": [20, 12, 24, 24]})"_json);
}

TEST_F(SensorFlags, ASequenceHasFlow) {
  animate();
  draw("render model.gltf --size 64x48 -o '#.npy' --channel flow --animation Slide --fps 2 --frames 2 " + calibrated);
  EXPECT_LT(glm::distance(pixel_of<Vec2>("1.npy", 32, 24), {3, 0}), 0.01);
}

TEST_F(SensorFlags, JobsThatAreDrawnTogetherAreWhatRenderDraws) {
  const std::vector<std::pair<std::string, std::string>> jobs{
      {R"("azimuth": 30)", "--azimuth 30"},
      {R"("azimuth": -50, "elevation": 40)", "--azimuth=-50 --elevation 40"},
      {R"("intrinsics": [40, 40, 31, 23], "distortion": [-0.2, 0, 0, 0])",
       "--intrinsics 40,40,31,23 --distortion=-0.2,0,0,0"},
      {R"("panorama": true)", "--panorama"}};
  std::string lines;
  for (char name = 'a'; const auto& job : jobs) {
    lines += R"({"file": "model.gltf", "output": ")" + std::string{name++} + R"(.png", )" + job.first + "}\n";
  }
  write("jobs.jsonl", lines);
  draw("batch jobs.jsonl --size 64x48");
  for (char name = 'a'; const auto& job : jobs) {
    EXPECT_TRUE(image(std::string{name++} + ".png") == picture(job.second)) << job.second;
  }
}

TEST_F(SensorFlags, WhatCannotBeWrittenIsRefusedFirst) {
  for (const auto& [flags, words] : {std::pair{"-o a.png --fisheye", "--intrinsics"},
                                     {"-o a.png --channel depth", "--png16"},
                                     {"-o a.npy --channel flow", "--frames"},
                                     {"-o a.png --rvec=0,0,0", "--tvec"}}) {
    const Ran ran = run(std::string{"render model.gltf "} + flags);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(words));
  }
}

}  // namespace
}  // namespace myriad::test
