// What each format's geometry, units, hierarchy and motion become.
#include "assimp/samples.hpp"

namespace myriad::test {
namespace {

const ModelData::Node& node_with(const ModelData& model, bool (*has)(const ModelData::Node&)) {
  return model.nodes.at(static_cast<std::size_t>(std::ranges::find_if(model.nodes, has) - model.nodes.begin()));
}

TEST(Obj, PolygonsBecomeTrianglesThatShareTheirVertices) {
  // An arrowhead, whose first corner cannot start a fan.
  const MeshData mesh = read_text("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf 1 2 3 -1\n").meshes.at(0).data;
  ASSERT_EQ(mesh.indices.size(), 6);
  EXPECT_EQ(mesh.positions.size(), 4);
  float area = 0;
  for (std::size_t first = 0; first < 6; first += 3) {
    const auto at = [&](std::size_t corner) { return mesh.positions[mesh.indices[first + corner]]; };
    area += std::abs(glm::cross(at(1) - at(0), at(2) - at(0)).z) / 2;
  }
  EXPECT_EQ(area, 6);
}

TEST(Obj, UvsStartAtTheTopLeft) { EXPECT_EQ(read_text(obj_triangle).meshes.at(0).data.uv0.at(2), Vec2(0, 0.25F)); }

TEST(Obj, LinesAndPointsBecomeMeshesOfTheirOwn) {
  const ModelData model = read_text("v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\nl 1 2\np 3\n");
  ASSERT_EQ(model.meshes.size(), 3);
  EXPECT_EQ(model.meshes[1].data.topology, Topology::lines);
  EXPECT_EQ(model.meshes[1].data.indices.size(), 2);
  EXPECT_EQ(model.meshes[2].data.positions, std::vector<Vec3>{Vec3(0, 2, 3)});
}

TEST(Obj, ACornerWithNoNormalTakesItsFaces) {
  const MeshData mesh =
      read_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 0\nvn 0 3 0\nf 1//1 2//2 3//2\n").meshes.at(0).data;
  EXPECT_EQ(mesh.normals, (std::vector<Vec3>{{0, 0, 1}, {0, 1, 0}, {0, 1, 0}}));
}

TEST(Stl, BinaryIsKnownWhateverItsHeaderSaysAndWhateverFollows) {
  for (const std::string& file : {binary_stl("solid part"), binary_stl("solid part") + "\r\n", binary_stl("{json}")}) {
    EXPECT_TRUE(spans(read_text(file, {}, {.name = "a.stl"}), {0, 0, 0}, {1, 2, 3}));
  }
}

TEST(Stl, KeywordsMayBeInCapitals) {
  std::string file = text_stl;
  std::ranges::transform(file, file.begin(), [](char letter) { return letter >= 'a' ? letter - 'a' + 'A' : letter; });
  EXPECT_TRUE(spans(read_text(file), {0, 0, 0}, {1, 2, 3}));
}

TEST(Ply, APointCloudKeepsItsColoursAndDropsPointsThatAreNowhere) {
  const ModelData model = read_text(
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 0\n"
      "property list uchar int vertex_indices\nend_header\n1 2 3 255 188 0\nnan nan nan 0 0 0\n\n4 5 6 0 0 255\n");
  const MeshData& mesh = model.meshes.at(0).data;
  EXPECT_EQ(mesh.topology, Topology::points);
  EXPECT_EQ(mesh.positions, (std::vector<Vec3>{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_NEAR(mesh.colors.at(0).g, 0.5029, 1e-4);
  EXPECT_EQ(model.materials.at(0).desc.base_color, Color{});
  EXPECT_THAT(model.warnings, Contains(HasSubstr("not finite")));
}

TEST(Ply, BinaryDataMayStartWithAnyByte) {
  for (const char first : {'\n', '\r', ' ', '\0'}) {
    std::string file = binary_ply();
    file[file.find("end_header\n") + 11] = first;
    EXPECT_TRUE(spans(read_text(file), {0, 0, 0}, {1, 2, 3})) << int{first};
  }
}

TEST(Ply, BigEndianNumbersAreTurned) {
  std::string body = packed(Vec3{0}, Vec3{1, 0, 0}, Vec3{0, 2, 3}, 3, 0, 1, 2);
  for (auto word = body.begin(); word != body.end(); word += 4) {
    std::reverse(word, word + 4);
  }
  const std::string header = with(with(ply_header, "ascii", "binary_big_endian"), "uchar", "uint");
  EXPECT_TRUE(spans(read_text(header + body), {0, 0, 0}, {1, 2, 3}));
}

TEST(Ply, OtherElementsAreSkippedWithAWarning) {
  const std::string header =
      with(ply_header, "element vertex", "element camera 1\nproperty float zoom\nelement vertex");
  const ModelData model = read_text(header + "7\n" + text_ply.substr(ply_header.size()));
  EXPECT_TRUE(spans(model, {0, 0, 0}, {1, 2, 3}));
  EXPECT_THAT(model.warnings, Contains(HasSubstr("camera")));
}

TEST(Collada, UnitAndUpAxisAreTheFiles) {
  const auto with_asset = [](const char* asset) { return read_text(collada(collada_part, "", asset)); };
  const ModelData model = with_asset(R"(<unit meter="0.0254" name="inch"/><up_axis>Z_UP</up_axis>)");
  EXPECT_EQ(model.up, UpAxis::z);
  EXPECT_TRUE(spans(model, {0, 0, -0.0508}, {0.0254, 0.0762, 0}));
  EXPECT_TRUE(spans(with_asset("<up_axis>X_UP</up_axis>"), {-2, 0, 0}, {0, 1, 3}));
}

TEST(Collada, InstancesShareOneMesh) {
  const ModelData model = read_text(collada(
      R"(<node id="a"><translate>10 0 0</translate><instance_node url="#part"/>
         <node id="b"><translate>0 5 0</translate><instance_node url="#part"/></node></node>)",
      "<library_nodes>" + collada_part + "</library_nodes>"));
  EXPECT_EQ(model.meshes.size(), 1);
  EXPECT_TRUE(spans(model, {10, 0, 0}, {11, 7, 3}));
}

TEST(Collada, CamerasAndLightsComeAlong) {
  const ModelData model =
      read_text(collada(collada_part + R"(<node id="eye"><instance_camera url="#lens"/></node>
                        <node id="lamp"><translate>0 4 0</translate><instance_light url="#bulb"/></node>)",
                        R"(<library_cameras><camera id="lens"><optics><technique_common><perspective><yfov>30</yfov>
         <aspect_ratio>2</aspect_ratio><znear>0.5</znear><zfar>80</zfar></perspective></technique_common></optics>
         </camera></library_cameras><library_lights><light id="bulb"><technique_common><point><color>0.5 0 0</color>
         </point></technique_common></light></library_lights>)"));
  const auto lens = std::get<PerspectiveLens>(*node_with(model, [](auto& node) { return !!node.lens; }).lens);
  EXPECT_NEAR(lens.fov, degrees(30), 1e-5);
  EXPECT_EQ(lens.far_plane, 80);
  // At the origin, 4 m away, it shows a white surface at half of white.
  const auto light = std::get<PointLight>(*node_with(model, [](auto& node) { return !!node.light; }).light);
  EXPECT_NEAR(light.intensity / (4 * 4) / std::numbers::pi, 0.5, 1e-5);
  EXPECT_EQ(light.color, (Color{1, 0, 0}));
}

std::string fbx_curve(std::string_view property, std::string_view axis, int owner, int end) {
  return with(with(R"(AnimationStack: 20, "AnimStack::go", "" {
}
AnimationLayer: 21, "AnimLayer::base", "" {
}
AnimationCurveNode: 22, "AnimCurveNode::T", "" {
}
AnimationCurve: 23, "AnimCurve::", "" {
KeyTime: *2 {
a: 0,92372316000
}
KeyValueFloat: *2 {
a: 0,END
}
}
}
Connections: {
C: "OO",2,0
C: "OO",1,2
C: "OO",21,20
C: "OO",22,21
LINKS)",
                   "END", std::to_string(end)),
              "LINKS", fmt::format("C: \"OP\",22,{}, \"{}\"\nC: \"OP\",23,22, \"d|{}\"\n", owner, property, axis));
}

/// With a curve that takes two seconds.
ModelData read_moving_fbx(const std::string& objects, const std::string& curve, const std::string& links) {
  const std::string file = text_fbx({{"UnitScaleFactor", 100}}, objects + "CURVE");
  return read_text(file.substr(0, file.find("CURVE")) + curve + links + "}\n");
}

TEST(Fbx, UnitAndAxesAreTheFiles) {
  EXPECT_TRUE(spans(read_text(text_fbx({{"UnitScaleFactor", 1}})), {0, 0, 0}, {0.01, 0.02, 0.03}));
  const ModelData z_up =
      read_text(text_fbx({{"UnitScaleFactor", 100}, {"UpAxis", 2}, {"FrontAxis", 1}, {"FrontAxisSign", -1}}));
  EXPECT_EQ(z_up.up, UpAxis::z);
  EXPECT_TRUE(spans(z_up, {0, 0, -2}, {1, 3, 0}));
  const ModelData x_up =
      read_text(text_fbx({{"UnitScaleFactor", 100}, {"UpAxis", 0}, {"CoordAxis", 1}, {"CoordAxisSign", -1}}));
  EXPECT_TRUE(spans(x_up, {-2, 0, 0}, {0, 1, 3}));
}

TEST(Fbx, ABoneMovesItsVerticesAndNoOthers) {
  const std::string identity = "*16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n";
  const ModelData model = read_moving_fbx(
      "Model: 3, \"Model::bone\", \"LimbNode\" {\n}\nDeformer: 4, \"Deformer::\", \"Skin\" {\n}\n"
      "Deformer: 5, \"SubDeformer::\", \"Cluster\" {\nIndexes: *1 {\na: 1\n}\nWeights: *1 {\na: 1\n}\nTransform: " +
          identity + "TransformLink: " + identity + "}\n",
      fbx_curve("Lcl Translation", "X", 3, 8), "C: \"OO\",3,0\nC: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",3,5\n");
  EXPECT_EQ(model.clips.at(0).name, "go");
  EXPECT_TRUE(spans(model, {0, 0, 0}, {5, 2, 3}, 1));
}

TEST(Fbx, ABlendShapeMovesItsVertices) {
  const ModelData model = read_moving_fbx(
      "Deformer: 4, \"Deformer::\", \"BlendShape\" {\n}\nDeformer: 5, \"SubDeformer::smile\", \"BlendShapeChannel\" {\n"
      "DeformPercent: 0\nFullWeights: *1 {\na: 100\n}\n}\nGeometry: 6, \"Geometry::smile\", \"Shape\" {\n"
      "Indexes: *1 {\na: 1\n}\nVertices: *3 {\na: 4,0,0\n}\nNormals: *3 {\na: 0,0,0\n}\n}\n",
      fbx_curve("DeformPercent", "DeformPercent", 5, 100), "C: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",6,5\n");
  EXPECT_EQ(model.meshes.at(0).data.morph_targets.at(0).positions, (std::vector<Vec3>{Vec3{0}, {4, 0, 0}, Vec3{0}}));
  EXPECT_EQ(node_with(model, [](auto& node) { return !node.parts.empty(); }).weights, std::vector<float>{0});
  EXPECT_EQ(model.clips.at(0).tracks.at(0).times, (std::vector<float>{0, 2}));
  EXPECT_EQ(model.clips[0].tracks[0].values, (std::vector<float>{0, 1}));
}

TEST(Fbx, ACameraLooksAlongItsNodesX) {
  const ModelData model = read_text(text_fbx({{"UnitScaleFactor", 100}}, R"(Model: 3, "Model::eye", "Camera" {
}
NodeAttribute: 4, "NodeAttribute::", "Camera" {
Properties70: {
P: "FieldOfView", "FieldOfView", "", "A",90
P: "AspectWidth", "double", "Number", "",200
P: "AspectHeight", "double", "Number", "",100
}
})",
                                             "C: \"OO\",3,0\nC: \"OO\",4,3"));
  const ModelData::Node& eye = node_with(model, [](auto& node) { return !!node.lens; });
  EXPECT_TRUE(close_to(eye.rotation * Vec3{0, 0, -1}, {1, 0, 0}));
  EXPECT_NEAR(std::get<PerspectiveLens>(*eye.lens).fov, 2 * std::atan(0.5), 1e-5);
}

TEST(ThreeMf, UnitColourAndPlacesAreTheFiles) {
  const ModelData model = read_text(archive_3mf(model_3mf(
      R"(<basematerials id="7"><base name="a" displaycolor="#FFFFFF"/><base name="b" displaycolor="#BC0000"/>
         </basematerials><object id="1" pid="7" pindex="1">)" +
          mesh_3mf + "</object>",
      R"(<item objectid="1"/><item objectid="1" transform="1 0 0 0 1 0 0 0 1 9 0 0"/>)", "centimeter")));
  EXPECT_EQ(model.meshes.size(), 1);
  EXPECT_TRUE(spans(model, {0, 0, -0.02}, {0.1, 0.03, 0}));
  EXPECT_NEAR(model.materials.at(0).desc.base_color.r, 0.5029, 1e-4);
  EXPECT_EQ(model.materials[0].desc.base_color.g, 0);
}

TEST(ThreeMf, AColourGroupPaintsTheCorners) {
  const ModelData model = read_text(archive_3mf(model_3mf(
      R"(<m:colorgroup id="2"><m:color color="#FF0000"/><m:color color="#0000FF"/></m:colorgroup><object id="1">)" +
      with(mesh_3mf, "v3=", R"(pid="2" p1="0" p2="0" p3="1" v3=)") + "</object>")));
  EXPECT_EQ(model.meshes.at(0).data.colors, (std::vector<Color>{{1, 0, 0}, {1, 0, 0}, {0, 0, 1}}));
  EXPECT_EQ(model.materials.at(0).desc.base_color, Color{});
}

TEST(ThreeMf, ATextureComesFromTheArchive) {
  const std::string resources = R"(<m:texture2d id="3" path="/3D/Texture/a.png" contenttype="image/png"/>
      <m:texture2dgroup id="2" texid="3"><m:tex2coord u="0" v="0"/><m:tex2coord u="0.5" v="0.75"/></m:texture2dgroup>
      <object id="1">)" + with(mesh_3mf, "v3=", R"(pid="2" p1="0" p2="0" p3="1" v3=)") +
                                "</object>";
  const ModelData model =
      read_text(archive_3mf(model_3mf(resources), {{"3D/Texture/a.png", png_of({{1, 2, 3, 255}})}}));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(model.textures.at(model.materials.at(0).textures[0].value()).image.pixels.at(0).b, 3);
  EXPECT_EQ(model.meshes.at(0).data.uv0.at(2), Vec2(0.5F, 0.25F));
}

TEST(ThreeMf, ObjectsMayLieInFilesOfTheirOwnWithTheSameIds) {
  const std::string root = model_3mf(R"(<object id="1"><components>
      <component p:path="/3D/Objects/a.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 5"/></components></object>)");
  const Files parts{{"3D/Objects/a.model", model_3mf("<object id=\"1\">" + mesh_3mf + "</object>", "")}};
  EXPECT_TRUE(spans(read_text(archive_3mf(root, parts)), {0, 5, -2}, {1, 8, 0}));
  EXPECT_TRUE(
      refuses([&] { return read_text(archive_3mf(root)); }, "lacks \"3D/Objects/a.model\"", ErrorCode::bad_file));
}

}  // namespace
}  // namespace myriad::test
