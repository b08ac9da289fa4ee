#include "assimp/samples.hpp"
#include "scene/far_places.hpp"

namespace myriad::test {
namespace {

TEST(OtherMetadata, TheCopyrightAndTheAuthorAreRead) {
  const ModelData dae = read_text(
      collada(collada_part, "", "<contributor><author>Ann</author><copyright>(c) Ann</copyright></contributor>"));
  EXPECT_EQ(dae.copyright, "(c) Ann");
  EXPECT_EQ(dae.properties.json(), R"({ "Author": "Ann" })");
  EXPECT_TRUE(dae.nodes.back().properties.empty());

  const std::string words =
      R"(<metadata name="Copyright">(c) Bo</metadata><metadata name="Title">Cog &amp; pin</metadata>)";
  const ModelData cog = read_text(
      archive_3mf(with(model_3mf("<object id=\"1\">" + mesh_3mf + "</object>"), "<resources>", words + "<resources>")));
  EXPECT_EQ(cog.copyright, "(c) Bo");
  EXPECT_EQ(cog.properties.json(), R"({ "Title": "Cog & pin" })");
}

TEST(OtherMetadata, AnFbxObjectHasTheUsersPropertiesAndNotItsSettings) {
  const ModelData model = read_text(with(text_fbx(), "Version: 232\n", R"(Version: 232
Properties70:  {
P: "InheritType", "enum", "", "",1
P: "RotationMaxX", "bool", "", "",0
P: "part", "KString", "", "U", "A-113"
P: "RotationSpeed", "double", "Number", "U",0.1
}
)"));
  EXPECT_EQ(model.nodes.back().properties.json(), R"({ "RotationSpeed": 0.1, "part": "A-113" })");
}

TEST(OtherMetadata, AFurtherSetOfUvsKeepsVerticesApart) {
  const std::string source = R"(<source id="uvs"><float_array id="pairs" count="4">0 1 0.5 1</float_array>
<technique_common><accessor source="#pairs" count="2" stride="2"><param name="S" type="float"/><param name="T" type="float"/>
</accessor></technique_common></source><vertices)";
  std::string inputs;
  for (const int set : {0, 1, 2}) {
    inputs += fmt::format(R"(<input semantic="TEXCOORD" source="#uvs" offset="{}" set="{}"/>)", set < 2 ? 1 : 2, set);
  }
  const std::string file = with(with(with(collada(), "<vertices", source), "count=\"1\"", "count=\"2\""), "<p>0 1 2",
                                inputs + "<p>0 0 0 1 0 0 2 0 0  0 0 1 2 0 0 1 0 0");
  const MeshData mesh = read_text(file).meshes.at(0).data;
  ASSERT_EQ(mesh.positions.size(), 4);
  EXPECT_EQ(mesh.attributes.at("TEXCOORD_2").at(mesh.indices[0]), 0);
  EXPECT_EQ(mesh.attributes.at("TEXCOORD_2").at(mesh.indices[3]), 0.5);
}

TEST(OtherMetadata, ATextureKeepsItsBytes) {
  const std::string png = png_of({{1, 2, 3, 255}}) + "no encoder writes this";
  const ModelData model = read_text(obj_with_material, {{"a.mtl", "newmtl paint\nmap_Kd a.png\n"}, {"a.png", png}});
  EXPECT_EQ(formats::as_text(model.textures.at(0).encoded), png);
}

TEST(OtherMetadata, PlyPropertiesThatAreNotReadAreNamed) {
  const std::string header = with(ply_header, "element face", "property float heat\nelement face");
  EXPECT_THAT(read_text(header + "0 0 0 5\n1 0 0 5\n0 2 3 5\n3 0 1 2\n").left_out,
              testing::ElementsAre(HasSubstr("\"heat\"")));
  EXPECT_THAT(read_text(text_ply).left_out, IsEmpty());
}

TEST(OtherMetadata, UnitsAreReadUnrounded) {
  const double most = 1e-6 / glm::length(site);
  EXPECT_NEAR(read_text(with(text_fbx(), "\"\",100", "\"\",30.48")).metres_per_unit / 0.3048, 1, most);
  EXPECT_NEAR(read_text(collada(collada_part, "", R"(<unit meter="0.0254"/>)")).metres_per_unit / 0.0254, 1, most);
  const std::string in_feet =
      model_3mf("<object id=\"1\">" + mesh_3mf + "</object>", R"(<item objectid="1"/>)", "foot");
  EXPECT_NEAR(read_text(archive_3mf(in_feet)).metres_per_unit / 0.3048, 1, most);
}

}  // namespace
}  // namespace myriad::test
