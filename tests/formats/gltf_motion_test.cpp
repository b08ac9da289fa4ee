#include "formats/gltf_file.hpp"

namespace myriad::test {
namespace {

using Bytes4 = std::array<std::uint8_t, 4>;
using Shorts4 = std::array<std::uint16_t, 4>;

/// The triangle, with as many joints after its node as a test asks for.
class GltfMotion : public testing::Test {
 protected:
  /// The same for each vertex.
  template <class Value>
  std::size_t thrice(Value value, const char* type, int component = f32, bool normalized = false) {
    return file.add_accessor(std::vector<Value>(3, value), type, component, normalized);
  }
  void add_skin(std::size_t joints) {
    for (std::size_t joint = 0; joint < joints; ++joint) {
      file.root["skins"][0]["joints"].push_back(file.add("nodes", json::object()));
    }
    file.set("/nodes/0/skin", "0");
  }
  void set_weights(int set, Bytes4 joints, Vec4 weights) {
    attributes()["JOINTS_" + std::to_string(set)] = thrice(joints, "VEC4", u8);
    attributes()["WEIGHTS_" + std::to_string(set)] = thrice(weights, "VEC4");
  }
  /// With keys at 0 and 2 seconds.
  void add_channel(const char* path, std::size_t output, const char* interpolation = "LINEAR") {
    const std::size_t input = file.add_accessor<float>({0, 2}, "SCALAR");
    json& clip = file.root["animations"][0];
    clip["channels"].push_back({{"sampler", clip["samplers"].size()}, {"target", {{"node", 0}, {"path", path}}}});
    clip["samplers"].push_back({{"input", input}, {"output", output}, {"interpolation", interpolation}});
  }
  json& attributes() { return file.primitive()["attributes"]; }
  [[nodiscard]] MeshData mesh() const { return file.read().meshes[0].data; }
  [[nodiscard]] testing::AssertionResult refused_with(const std::string& pointer, const json& value,
                                                      const std::string& words) const {
    return GltfFile{file}.set(pointer, value.dump()).is_refused(words);
  }

  GltfFile file = GltfFile::triangle();
};

TEST_F(GltfMotion, SkinHasItsJointsAndOneMatrixForEach) {
  add_skin(2);
  set_weights(0, {1, 0, 0, 0}, {1, 0, 0, 0});
  EXPECT_THAT(file.read().skins[0].joint_from_mesh, IsEmpty());
  Mat4 shifted{1};
  shifted[3].y = -4;
  file.root["skins"][0]["inverseBindMatrices"] = file.add_accessor<Mat4>({Mat4{1}, shifted, Mat4{0}}, "MAT4");
  const ModelData model = file.read();
  EXPECT_THAT(model.skins[0].joints, ElementsAre(1, 2));
  EXPECT_THAT(model.skins[0].joint_from_mesh, ElementsAre(Mat4{1}, shifted));
  EXPECT_EQ(model.nodes[0].skin, 0);
  EXPECT_THAT(model.warnings, IsEmpty());
}

TEST_F(GltfMotion, SkinOnAMeshWithNoJointsIsIgnored) {
  add_skin(1);
  EXPECT_FALSE(file.read().nodes[0].skin);
}

TEST_F(GltfMotion, JointsAndWeightsComeInEveryType) {
  attributes()["JOINTS_0"] = thrice(Shorts4{300, 1, 2, 3}, "VEC4", u16);
  attributes()["WEIGHTS_0"] = thrice(Bytes4{51, 51, 51, 51}, "VEC4", u8, true);
  attributes()["JOINTS_1"] = thrice(Bytes4{99, 4, 99, 99}, "VEC4", u8);
  attributes()["WEIGHTS_1"] = thrice(Shorts4{0, 13107, 0, 0}, "VEC4", u16, true);
  EXPECT_EQ(mesh().skin0[2], (JointWeights{{300, 1, 2, 3}, Vec4{0.2F}}));
  EXPECT_EQ(mesh().skin1[2], (JointWeights{{4, 0, 0, 0}, {0.2F, 0, 0, 0}}));
}

TEST_F(GltfMotion, FourJointsOverTwoSetsNeedOnlyOne) {
  set_weights(0, {1, 2, 0, 0}, {1, 2, 0, 0});
  set_weights(1, {3, 4, 0, 0}, {3, 4, 0, 0});
  EXPECT_EQ(mesh().skin0[0], (JointWeights{{1, 2, 3, 4}, {1, 2, 3, 4}}));
  EXPECT_THAT(mesh().skin1, IsEmpty());
}

TEST_F(GltfMotion, OfMoreThanEightJointsTheHeaviestStay) {
  set_weights(0, {5, 1, 7, 8}, {5, 1, 7, 8});
  set_weights(1, {9, 10, 3, 6}, {9, 10, 3, 6});
  set_weights(2, {2, 12, 4, 11}, {2, 12, 4, 11});
  EXPECT_EQ(mesh().skin0[0], (JointWeights{{5, 12, 7, 8}, {5, 12, 7, 8}}));
  EXPECT_EQ(mesh().skin1[0], (JointWeights{{9, 10, 11, 6}, {9, 10, 11, 6}}));
  EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr("8 heaviest")));
}

TEST_F(GltfMotion, JointWithNoWeightIsIgnoredEvenIfTheSkinLacksIt) {
  add_skin(2);
  set_weights(0, {200, 1, 255, 9}, {0, 1, 0, 0});
  EXPECT_EQ(mesh().skin0[0], (JointWeights{.joints = {1, 0, 0, 0}, .weights = {1, 0, 0, 0}}));
  EXPECT_THAT(file.read().warnings, IsEmpty());
}

TEST_F(GltfMotion, VertexWithNoWeightFollowsTheFirstJoint) {
  set_weights(0, {3, 3, 3, 3}, Vec4{0});
  EXPECT_EQ(mesh().skin0[0], (JointWeights{.weights = {1, 0, 0, 0}}));
  EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr("WEIGHTS_0: some vertices have no weight")));
}

TEST_F(GltfMotion, FaultsOfASkinAreNamed) {
  add_skin(2);
  set_weights(0, {1, 0, 0, 0}, {1, 0, 0, 0});
  const std::string in = "/meshes/0/primitives/0/attributes/";
  const std::string matrices = "/skins/0/inverseBindMatrices";
  EXPECT_TRUE(refused_with("/nodes/0/skin", 1, "nodes[0].skin"));
  EXPECT_TRUE(refused_with("/skins/0/joints/1", 9, "skins[0].joints[1]"));
  EXPECT_TRUE(refused_with("/skins/0/skeleton", 9, "skins[0].skeleton"));
  EXPECT_TRUE(refused_with("/skins/0/joints", json::array(), "skins[0].joints: must name"));
  EXPECT_TRUE(refused_with("/skins/0/joints", json::array({1}), "nodes[0].skin: meshes[0] uses joint 1, past the 1"));
  EXPECT_TRUE(refused_with(matrices, 0, "inverseBindMatrices: must be MAT4"));
  EXPECT_TRUE(refused_with(matrices, file.add_accessor<Mat4>({Mat4{1}}, "MAT4"), "1 matrices for 2 joints"));
  EXPECT_TRUE(refused_with(matrices, thrice(Mat4{2}, "MAT4"), "inverseBindMatrices: its last row"));
  EXPECT_TRUE(refused_with(in + "WEIGHTS_0", nullptr, "attributes.WEIGHTS_0"));
  EXPECT_TRUE(refused_with(in + "JOINTS_0", thrice(Vec4{0}, "VEC4"), "JOINTS_0: must hold unsigned byte"));
  EXPECT_TRUE(refused_with(in + "WEIGHTS_0", thrice(Vec4{-1}, "VEC4"), "negative weight"));
  EXPECT_TRUE(refused_with(in + "WEIGHTS_0", thrice(Vec4{NAN}, "VEC4"), "not finite"));
  EXPECT_TRUE(refused_with(in + "WEIGHTS_0", file.add_accessor<Vec4>({Vec4{1}}, "VEC4"), "but POSITION has 3"));
  file.set("/nodes/1/children", "[2]");
  EXPECT_TRUE(refused_with("/nodes/2/children", json::array({1}), "nodes[1]: is its own ancestor"));
}

TEST_F(GltfMotion, TargetsMayDifferInAttributesAndTypes) {
  attributes()["NORMAL"] = thrice(Vec3{0, 0, 1}, "VEC3");
  const json sparse{
      {"count", 3}, {"type", "VEC3"}, {"componentType", f32}, {"sparse", file.sparse<Vec3>({1}, {Vec3{7}})}};
  const json targets{{{"POSITION", file.add("accessors", sparse)}},
                     {{"POSITION", thrice(std::array<std::int16_t, 3>{-9, 0, 2}, "VEC3", i16)},
                      {"NORMAL", thrice(std::array<std::int8_t, 3>{127, 0, -127}, "VEC3", i8, true)}},
                     {{"TANGENT", 0}}};
  file.primitive()["targets"] = targets;
  EXPECT_TRUE(file.is_refused("targets[1].NORMAL: must hold float"));
  file.set("/extensionsUsed", R"(["KHR_mesh_quantization"])").set("/meshes/0/extras/targetNames", R"(["smile", 4])");
  const std::vector<MorphTarget> read = mesh().morph_targets;
  ASSERT_EQ(read.size(), 3);
  EXPECT_EQ(read[0].name, "smile");
  EXPECT_THAT(read[0].positions, ElementsAre(Vec3{0}, Vec3{7}, Vec3{0}));
  EXPECT_THAT(read[0].normals, IsEmpty());
  EXPECT_EQ(read[1].positions[2], (Vec3{-9, 0, 2}));
  EXPECT_EQ(read[1].normals[2], (Vec3{1, 0, -1}));
  EXPECT_THAT(read[2].tangents, IsEmpty());
}

TEST_F(GltfMotion, DeltasFollowTheVerticesThatAPrimitiveUses) {
  file.primitive()["indices"] = file.add_accessor(Indices{2, 1, 2}, "SCALAR", u32);
  file.set("/meshes/0/primitives/0/targets", R"([{"POSITION": 0}])");
  EXPECT_EQ(mesh().morph_targets[0].positions, mesh().positions);
  EXPECT_EQ(mesh().positions.size(), 2);
}

TEST_F(GltfMotion, PrimitivesThatDifferOnlyInHowTheyDeformAreTwoMeshes) {
  file.primitive(0, 1) = json(file.primitive());
  file.primitive(0, 2) = json(file.primitive());
  file.set("/meshes/0/primitives/1/targets", R"([{"POSITION": 0}])");
  set_weights(0, {}, Vec4{1});
  EXPECT_EQ(file.read().meshes.size(), 3);
}

TEST_F(GltfMotion, NodesWeightsBeatItsMeshs) {
  file.set("/meshes/0/primitives/0/targets", R"([{"POSITION": 0}, {"POSITION": 0}])")
      .set("/meshes/0/weights", "[0.5, 2]")
      .set("/nodes/1", R"({"mesh": 0, "weights": [0, -1]})");
  EXPECT_THAT(file.read().nodes[0].weights, ElementsAre(0.5, 2));
  EXPECT_THAT(file.read().nodes[1].weights, ElementsAre(0, -1));
  EXPECT_TRUE(refused_with("/nodes/1/weights/2", 1, "nodes[1].weights: has 3 weights for 2"));
  file.primitive(0, 1) = json(file.primitive());
  EXPECT_TRUE(refused_with("/meshes/0/primitives/1/targets/2", json::object(), "primitives[1].targets: has 3"));
}

TEST_F(GltfMotion, ClipHasATrackForEachPath) {
  file.set("/meshes/0/primitives/0/targets", R"([{"POSITION": 0}, {"POSITION": 0}])");
  add_channel("translation", file.add_accessor<Vec3>({{1, 2, 3}, {4, 5, 6}}, "VEC3"), "STEP");
  add_channel("rotation",
              file.add_accessor<std::array<std::int16_t, 4>>({{0, 0, 0, 32767}, {0, -32768, 0, 0}}, "VEC4", i16, true));
  add_channel("scale", file.add_accessor(std::vector<Vec3>(6, Vec3{2}), "VEC3"), "CUBICSPLINE");
  add_channel("weights", file.add_accessor<std::uint8_t>({0, 255, 255, 0}, "SCALAR", u8, true));
  const Clip clip = file.set("/animations/0/name", R"("Wave")").read().clips.at(0);
  EXPECT_EQ(clip.name, "Wave");
  const auto track = [](Property property, Interpolation interpolation, const std::vector<float>& values) {
    return testing::FieldsAre(0, property, interpolation, ElementsAre(0, 2), values);
  };
  EXPECT_THAT(clip.tracks, ElementsAre(track(Property::position, Interpolation::step, {1, 2, 3, 4, 5, 6}),
                                       track(Property::rotation, Interpolation::linear, {0, 0, 0, 1, 0, -1, 0, 0}),
                                       track(Property::scale, Interpolation::cubic, std::vector<float>(18, 2)),
                                       track(Property::weights, Interpolation::linear, {0, 1, 1, 0})));
}

TEST_F(GltfMotion, ChannelsWithNothingToMoveAreSkipped) {
  const std::size_t output = file.add_accessor<Vec3>({Vec3{1}, Vec3{2}}, "VEC3");
  for (const char* path : {"pointer", "weights", "scale", "scale"}) {
    add_channel(path, output);
  }
  EXPECT_EQ(file.read().clips[0].tracks.size(), 1);
  EXPECT_THAT(file.read().warnings,
              ElementsAre(HasSubstr("channels[0].target: skipped"), HasSubstr("no morph"), HasSubstr("same target")));
}

TEST_F(GltfMotion, FaultsOfAClipAreNamed) {
  add_channel("rotation", file.add_accessor<Vec4>({Vec4{0.5}, Vec4{0.5}}, "VEC4"));
  const std::string sampler = "/animations/0/samplers/0/";
  EXPECT_TRUE(refused_with("/animations/0/channels/0/sampler", 1, "animations[0].channels[0].sampler"));
  EXPECT_TRUE(refused_with("/animations/0/channels/0/target/node", 1, "channels[0].target.node"));
  EXPECT_TRUE(refused_with(sampler + "interpolation", "SMOOTH", "samplers[0].interpolation"));
  EXPECT_TRUE(refused_with(sampler + "interpolation", "CUBICSPLINE", "has 2 elements, but its 2 keys need 6"));
  EXPECT_TRUE(refused_with(sampler + "input", 0, "input: must be SCALAR"));
  EXPECT_TRUE(refused_with(sampler + "input", file.add_accessor<float>({1, 0}, "SCALAR"), "input: element 1"));
  EXPECT_TRUE(refused_with(sampler + "input", file.add_accessor<float>({0, INFINITY}, "SCALAR"), "not finite"));
  EXPECT_TRUE(refused_with(sampler + "output", 0, "output: must be VEC4"));
  EXPECT_TRUE(refused_with(sampler + "output", file.add_accessor<Vec4>({Vec4{1}, Vec4{0}}, "VEC4"), "all zeros"));
}

TEST_F(GltfMotion, TargetsAndKeysCountTowardTheMemoryLimit) {
  const auto zeros = [&](const char* type) {
    return file.add("accessors", {{"count", 30'000}, {"type", type}, {"componentType", f32}});
  };
  const auto is_too_large = [&] {
    return refuses([&] { return file.read({.limits = {.bytes = 10'000'000}}); }, "ReadLimits::bytes", ErrorCode::limit);
  };
  const std::size_t places = zeros("VEC3");
  add_channel("scale", places);
  file.root["animations"][0]["samplers"][0]["input"] = zeros("SCALAR");
  file.root["animations"] = std::vector<json>(50, file.root["animations"][0]);
  EXPECT_TRUE(is_too_large());
  file.root.erase("animations");
  file.primitive() = {{"attributes", {{"POSITION", places}}},
                      {"targets", std::vector<json>(50, {{"POSITION", places}})}};
  EXPECT_TRUE(is_too_large());
}

TEST_F(GltfMotion, SkinnedLevelsIgnoreTheirNodesPosesAndMustShareASkin) {
  add_skin(1);
  set_weights(0, {}, Vec4{1});
  file.set("/nodes/0/name", R"("Body_LOD0")")
      .set("/nodes/2", R"({"name": "Body_LOD1", "mesh": 0, "skin": 0, "translation": [5, 0, 0]})");
  EXPECT_EQ(file.read().level_groups.at(0).levels.at(1).mesh, 0);
  file.root["nodes"][2].erase("skin");
  EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr("different skins")));
}

TEST_F(GltfMotion, LevelThatIsMovedToTheFinestsSpaceTakesItsDeltasAlong) {
  file.set("/meshes/0/primitives/0/targets", R"([{"POSITION": 0}])")
      .set("/nodes/0/name", R"("Face_LOD0")")
      .set("/nodes/1", R"({"name": "Face_LOD1", "mesh": 0, "translation": [5, 0, 0], "scale": [2, 2, 2]})");
  const ModelData model = file.read();
  EXPECT_EQ(model.meshes[model.level_groups.at(0).levels.at(1).mesh].data.morph_targets[0].positions[1],
            (Vec3{2, 0, 0}));
}

}  // namespace
}  // namespace myriad::test
