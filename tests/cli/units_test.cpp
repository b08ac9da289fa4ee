// A scene shows and measures the same, whatever its unit.
#include <myriad/document.hpp>
#include <myriad/shapes.hpp>

#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;

/// A cube of 1 m, in a scene whose unit is the parameter.
class Units : public Program, public testing::WithParamInterface<double> {
 protected:
  void save(const std::optional<Camera>& camera = {}) const {
    Scene scene{{.metres_per_unit = GetParam()}};
    scene.add({.mesh = scene.add_mesh(shapes::box(Vec3{static_cast<float>(metre)}))});
    if (camera) {
      scene.add_tree({.position = camera->position, .lens = camera->lens});
    }
    std::ignore = save_document(scene, folder / "a.scene.json");
  }
  /// At the middle of the picture, in metres.
  [[nodiscard]] float depth_with(const std::string& flags = "") const {
    draw("render a.scene.json -o out.png --depth-output out.pfm --size 64x48 " + flags);
    return depth("out.pfm").at(32, 24);
  }

  double metre = 1 / GetParam();
};

TEST_P(Units, InspectGivesTheSizeInMetres) {
  save();
  EXPECT_THAT(run("inspect a.scene.json").out, testing::HasSubstr("size       1 x 1 x 1 m"));
  const json report = run("inspect a.scene.json --json").json();
  EXPECT_NEAR(report["size_metres"][1].get<double>(), 1, 1e-6);
  EXPECT_NEAR(report["bounds"]["max"][1].get<double>() * report["metres_per_unit"].get<double>(), 0.5, 1e-6);
}

TEST_P(Units, PlanesAndFogOfFlagsAreInMetres) {
  save(Camera::perspective({.eye = {0, 0, 3 * metre}}));
  EXPECT_NEAR(depth_with("--near 2.4 --far 2.6 --fog 1,2 --background '#0000ff'"), 2.5, 1e-5);
  EXPECT_EQ(image("out.png").at(32, 24), (Rgba8{0, 0, 255, 255}));
  EXPECT_EQ(depth_with("--far 2.4"), 0);
  EXPECT_NEAR(depth_with("--fog 3,4 --background '#0000ff'"), 2.5, 1e-5);
  EXPECT_EQ(image("out.png").at(32, 24).b, image("out.png").at(32, 24).r);
}

TEST_P(Units, DefaultPlanesOfAnOrthographicLensShowIt) {
  save(Camera{.lens = OrthographicLens{.height = 2 * metre}, .position = {0, 0, 30 * metre}});
  EXPECT_NEAR(depth_with("--background transparent"), 29.5, 1e-3);
  EXPECT_EQ(covered(image("out.png")), (Rect{20, 12, 24, 24}));
  EXPECT_NEAR(depth_with("--fov 10"), 29.5, 1e-3);
}

TEST_P(Units, DefaultsOfADocumentsCameraAndLampAreMetres) {
  json document = R"({"nodes": [
      {"components": [{"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow"}]},
      {"components": [{"component": "camera", "projection": "orthographic"}]},
      {"name": "lamp", "components": [{"component": "light"}]},
      {"components": [{"component": "light", "type": "Directional"}]}]})"_json;
  document["myriad"]["metresPerUnit"] = GetParam();
  document["nodes"][0]["transform"]["scale"] = {{"x", metre}, {"y", metre}, {"z", metre}};
  write("a.scene.json", document.dump());
  EXPECT_NEAR(depth_with("--background transparent --no-msaa"), 4.5, 0.01);
  EXPECT_EQ(covered(image("out.png")), (Rect{26, 18, 12, 12}));
  Scene scene{{.metres_per_unit = GetParam()}};
  EXPECT_FALSE(open_file(scene, folder / "a.scene.json").view.shadows.distance);
  EXPECT_FLOAT_EQ(std::get<PointLight>(*scene.find("lamp").light()).range, static_cast<float>(10 * metre));
}

INSTANTIATE_TEST_SUITE_P(MillimetresAndKilometres, Units, testing::Values(0.001, 1000.0));

}  // namespace
}  // namespace myriad::test
