#include <myriad/document.hpp>
#include <myriad/scene.hpp>

#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Words : public Program {
 protected:
  Words() {
    model["asset"]["copyright"] = "(c) Ann\n\x1b[2J";
    model["asset"]["extras"] = {{"license", "CC0"}};
    model["nodes"][0]["name"] = "Roof";
    model["nodes"][0]["extras"] = {{"part", "A-113"}};
    model["meshes"][0]["primitives"][0]["attributes"]["_PLACE"] = 0;
  }
};

TEST_F(Words, InspectShowsThemAsText) {
  const std::string text = run("inspect model.gltf").out;
  EXPECT_THAT(text, HasSubstr(R"(copyright  "(c) Ann\n\u001b[2J")"));
  EXPECT_THAT(text, HasSubstr(R"(properties of node 0 "Roof": { "part": "A-113" })"));
  EXPECT_THAT(text, HasSubstr(R"(attribute  "_PLACE", 3 x float32, from -1 to 1)"));
}

TEST_F(Words, TheyLastThroughEveryConversion) {
  std::string file = "model.gltf";
  for (const char* next : {"a.glb", "b.scene.json", "c.glb", "d.scene.json"}) {
    ASSERT_EQ(run("convert " + file + " -o " + next).status, 0);
    const json report = run("inspect --json " + (file = next)).json();
    EXPECT_EQ(report["copyright"], model["asset"]["copyright"]) << file;
    ASSERT_EQ(report["properties"].size(), 2) << file;
    EXPECT_EQ(report["properties"][0]["of"], "model");
    EXPECT_EQ(report["properties"][0]["values"], model["asset"]["extras"]);
    EXPECT_EQ(report["properties"][1]["name"], "Roof");
    EXPECT_EQ(report["properties"][1]["values"], model["nodes"][0]["extras"]);
    EXPECT_EQ(
        report["attributes"],
        json::parse(R"([{"name": "_PLACE", "type": "float32", "components": 3, "meshes": 1, "min": -1, "max": 1}])"));
  }
}

TEST_F(Words, ConvertAloneWarnsOfWhatItLeavesOut) {
  model["accessors"][0]["extras"] = {{"source", "scan"}};
  EXPECT_THAT(run("convert model.gltf -o a.glb").err, HasSubstr("warning: accessors[0].extras: not saved"));
  ASSERT_EQ(run("convert model.gltf -o a.scene.json").err, "");  // it names the file
  EXPECT_THAT(run("convert a.scene.json -o b.glb").err, HasSubstr("accessors[0].extras: not saved"));
  EXPECT_EQ(run("inspect model.gltf --json").json()["warnings"], json::array());
}

TEST_F(Words, AFarObjectOfADocumentStaysInPlace) {
  write("far.scene.json", R"({"myriad": {"up": "Z", "metresPerUnit": 0.001}, "nodes": [
    {"name": "far", "transform": {"position": {"x": 431250000, "y": 6581400000, "z": 12000}},
     "components": [{"component": "mesh_renderer", "mesh": "cube", "material": "lit-shadow"}]}]})");
  ASSERT_EQ(run("convert far.scene.json -o far.glb").status, 0);
  Scene scene;
  open_file(scene, folder / "far.glb");
  EXPECT_LT(glm::distance(scene.bounds().center(), DVec3{431250, 12, -6581400}), 1e-6);
}

}  // namespace
}  // namespace myriad::test
