#include <algorithm>
#include <myriad/shapes.hpp>

#include "formats/samples.hpp"
#include "geometry/level_builder.hpp"

namespace myriad::test {
namespace {

using Corner = std::array<float, 8>;
using Triangles = std::vector<std::array<Corner, 3>>;

/// What a mesh draws, in order, however it is indexed.
Triangles triangles_of(const MeshData& mesh) {
  Triangles triangles((mesh.indices.empty() ? mesh.positions.size() : mesh.indices.size()) / 3);
  for (std::size_t corner = 0; corner < triangles.size() * 3; ++corner) {
    const std::size_t vertex = mesh.indices.empty() ? corner : mesh.indices[corner];
    const Vec3 at = mesh.positions[vertex];
    const Vec3 normal = mesh.normals.empty() ? Vec3{0} : mesh.normals[vertex];
    const Vec2 uv = mesh.uv0.empty() ? Vec2{0} : mesh.uv0[vertex];
    triangles[corner / 3][corner % 3] = {at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y};
  }
  return triangles;
}

void expect_same_triangles(const GltfFile& first, const GltfFile& second) {
  const auto sorted = [](const GltfFile& file) {
    std::vector<Triangles> meshes;
    for (const ModelData::Mesh& mesh : file.read().meshes) {
      std::ranges::sort(meshes.emplace_back(triangles_of(mesh.data)));
    }
    return meshes;
  };
  EXPECT_TRUE(sorted(first) == sorted(second));
}

/// A ball whose triangles are in no useful order.
MeshData jumbled_ball(std::uint32_t segments = 48) {
  MeshData mesh = shapes::sphere({.segments = segments, .rings = segments / 2});
  std::mt19937 random{3};  // NOLINT(bugprone-random-generator-seed): repeatable
  for (std::size_t triangle = 1; triangle < mesh.indices.size() / 3; ++triangle) {
    std::uint32_t* other = &mesh.indices[random() % triangle * 3];
    std::swap_ranges(other, other + 3, &mesh.indices[triangle * 3]);
  }
  return mesh;
}

/// Vertices shaded for each triangle, with a first-in first-out cache of 16.
double cache_misses(const MeshData& mesh) {
  std::vector<std::size_t> leaves_at(mesh.positions.size());
  std::size_t misses = 0;
  for (const std::uint32_t index : mesh.indices) {
    if (leaves_at[index] <= misses) {
      leaves_at[index] = ++misses + 16;
    }
  }
  return static_cast<double>(misses * 3) / static_cast<double>(mesh.indices.size());
}

class Cook : public testing::Test {
 protected:
  Cook() { file.add("nodes", {{"mesh", file.add_mesh(jumbled_ball())}}); }

  /// Also checks that cooking again changes nothing.
  GltfFile cook() {
    report = cook_model(folder.write("in.glb", file.glb()), folder / "out.glb");
    const Bytes once = folder.read("out.glb");
    cook_model(folder / "out.glb", folder / "out.glb", {.jobs = serial_jobs()});
    EXPECT_TRUE(folder.read("out.glb") == once);
    return GltfFile::from_glb(once);
  }

  static Bytes view_of(const GltfFile& from, const json& user) {
    const json& view = from.root["bufferViews"][user["bufferView"].get<std::size_t>()];
    const auto begin = from.binary.begin() + view["byteOffset"].get<std::ptrdiff_t>();
    return {begin, begin + view["byteLength"].get<std::ptrdiff_t>()};
  }

  Folder folder;
  GltfFile file;
  CookReport report;
};

void expect_same_levels(const std::vector<DetailLevel>& stored, const std::vector<DetailLevel>& built) {
  EXPECT_TRUE(std::ranges::equal(stored, built, [](const DetailLevel& first, const DetailLevel& second) {
    return first.indices == second.indices && first.error == second.error && first.swell == second.swell;
  }));
}

TEST_F(Cook, KeepsTheTrianglesAndPutsThemInCacheOrder) {
  const GltfFile cooked = cook();
  expect_same_triangles(file, cooked);
  const MeshData mesh = cooked.read().meshes[0].data;
  EXPECT_GT(cache_misses(file.read().meshes[0].data), 2.5);
  EXPECT_LT(cache_misses(mesh), 0.8);
  std::uint32_t next = 0;
  for (const std::uint32_t index : mesh.indices) {
    ASSERT_LE(index, next);
    next = std::max(next, index + 1);
  }
}

TEST_F(Cook, StoresTheLevelsThatASceneWouldBuild) {
  file.add_mesh(shapes::box());
  file.add_mesh(shapes::sphere({.segments = 400, .rings = 200}));
  const GltfFile cooked = cook();
  const ModelData model = cooked.read();
  for (const std::size_t mesh : {0, 2}) {
    const MeshLevels built = geometry::build_levels(model.meshes[mesh].data, *default_jobs(), false);
    const MeshLevels& stored = model.meshes[mesh].levels.value();
    EXPECT_FALSE(stored.coarser.empty());
    expect_same_levels(stored.coarser, built.coarser);
    EXPECT_EQ(stored.pieces.empty(), mesh == 0);
    ASSERT_EQ(stored.pieces.size(), built.pieces.size());
    for (std::size_t piece = 0; piece < built.pieces.size(); ++piece) {
      expect_same_levels(stored.pieces[piece].levels, built.pieces[piece].levels);
      EXPECT_EQ(stored.pieces[piece].bounds, built.pieces[piece].bounds);
    }
  }
  EXPECT_THAT(model.meshes[1].levels.value().coarser, IsEmpty());
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_EQ(cooked.root["extensionsUsed"], R"(["MYRIAD_levels"])"_json);
  EXPECT_FALSE(cooked.root.contains("extensionsRequired"));
  EXPECT_EQ(report.meshes, 3);
  EXPECT_EQ(report.meshes_with_levels, 2);
}

TEST_F(Cook, MorphTargetsAndCustomAttributesMoveWithTheirVertices) {
  const std::size_t count = jumbled_ball().positions.size();
  std::vector<Vec2> numbers(count);
  for (std::size_t vertex = 0; vertex < count; ++vertex) {
    numbers[vertex].x = static_cast<float>(vertex);
  }
  const std::size_t custom = file.add_accessor(numbers, "VEC2");
  const std::size_t target = file.add("accessors", {{"count", count},
                                                    {"type", "VEC3"},
                                                    {"componentType", f32},
                                                    {"sparse", file.sparse<Vec3>({60, 250}, {Vec3{1}, Vec3{2}})}});
  file.primitive()["attributes"]["_NUMBER"] = custom;
  file.primitive()["targets"][0]["POSITION"] = target;
  GltfFile cooked = cook();
  EXPECT_EQ(cooked.root["accessors"][target]["sparse"]["count"], 2);
  for (GltfFile* shown : {&file, &cooked}) {  // as attributes that the reader loads
    shown->primitive()["attributes"].update({{"NORMAL", target}, {"TEXCOORD_0", custom}});
  }
  expect_same_triangles(file, cooked);
}

TEST_F(Cook, PrimitivesThatShareAccessorsStillDo) {
  const Indices all = jumbled_ball().indices;
  file.primitive(0, 1) = json(file.primitive());
  file.primitive(0, 1)["indices"] = file.add_accessor(Indices{all.begin() + 30, all.begin() + 90}, "SCALAR", u32);
  file.primitive(0, 2) = json(file.primitive(0, 1));
  file.primitive(0, 2)["mode"] = 5;
  file.primitive(1, 0) = json(file.primitive());
  file.primitive(1, 0)["attributes"] = {{"POSITION", file.add_accessor(jumbled_ball().normals, "VEC3")}};
  GltfFile cooked = cook();
  expect_same_triangles(file, cooked);
  EXPECT_EQ(cooked.primitive(0, 1)["attributes"], file.primitive()["attributes"]);
  EXPECT_EQ(cooked.primitive(1, 0)["indices"], file.primitive()["indices"]);
  EXPECT_LT(cache_misses(cooked.read().meshes[3].data), 0.8);
}

TEST_F(Cook, MeshWithNoIndicesIsWelded) {
  file = {};
  file.add_mesh({.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}}});
  expect_same_triangles(file, cook());
  EXPECT_EQ(cook().read().meshes[0].data.positions.size(), 4);
  // Two corners that a morph target pulls apart are two vertices.
  file.primitive()["targets"][0]["POSITION"] = file.add_accessor<Vec3>({Vec3{1}, {}, {}, {}, {}, {}}, "VEC3");
  EXPECT_EQ(cook().read().meshes[0].data.positions.size(), 5);
}

TEST_F(Cook, BlendedTrianglesKeepTheirOrder) {
  file.set("/materials", R"([{}, {"alphaMode": "BLEND"}])").primitive()["material"] = 1;
  EXPECT_TRUE(triangles_of(cook().read().meshes[0].data) == triangles_of(jumbled_ball()));
  file.set("/meshes/0/primitives/0/material", "0")
      .set("/meshes/0/primitives/0/extensions/KHR_materials_variants/mappings/0", R"({"material": 1, "variants": [0]})")
      .set("/extensions/KHR_materials_variants/variants/0/name", R"("glass")");
  EXPECT_TRUE(triangles_of(cook().read().meshes[0].data) == triangles_of(jumbled_ball()));
}

TEST_F(Cook, PrimitiveUnderAnUnknownExtensionIsLeftAloneAndHoldsItsSharers) {
  file.primitive(0, 1) = json(file.primitive());
  file.set("/meshes/0/primitives/1/extensions/ACME_outline", R"({"edges": [0, 1]})");
  GltfFile cooked = cook();
  EXPECT_EQ(cooked.primitive(0, 1), file.primitive(0, 1));
  for (std::size_t accessor = 0; accessor < 4; ++accessor) {
    EXPECT_TRUE(view_of(cooked, cooked.root["accessors"][accessor]) == view_of(file, file.root["accessors"][accessor]));
  }
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("meshes[0].primitives[1]: left as it is")));
}

TEST_F(Cook, AccessorThatAnimationAlsoUsesKeepsItsOrder) {
  file.set("/animations/0/samplers/0", R"({"input": 3, "output": 1})");
  GltfFile cooked = cook();
  EXPECT_TRUE(view_of(cooked, cooked.root["accessors"][1]) == view_of(file, file.root["accessors"][1]));
  expect_same_triangles(file, cooked);
}

TEST_F(Cook, EverythingElseSurvivesAndFilesAreEmbedded) {
  const std::size_t secret = file.add_view<char>({'a', 'b', 'c'});
  const Bytes picture = png_of({9, 8, 7, 6});
  folder.write("a b.png", picture);
  folder.write("keys.bin", bytes_of("12345678"));
  const json others = R"({"asset": {"version": "2.0", "copyright": "© 形"}, "extras": {"id": 9007199254740993},
      "skins": [{"joints": [0]}], "animations": [{"samplers": [{"input": 4, "output": 4}], "extras": [0.1]}],
      "extensions": {"ACME_sound": {"bufferView": 4}}, "nodes": [{"mesh": 0, "skin": 0, "weights": [0.5]}]})"_json;
  file.root.update(others);
  file.set("/images", R"([{"uri": "a%20b.png", "name": "kept"}])")
      .set("/buffers/1", R"({"uri": "keys.bin", "byteLength": 8})")
      .set("/bufferViews/5", R"({"buffer": 1, "byteOffset": 4, "byteLength": 4})")
      .set("/accessors/4", R"({"bufferView": 5, "count": 1, "type": "SCALAR", "componentType": 5126})");
  GltfFile cooked = cook();
  for (const auto& [key, value] : others.items()) {
    EXPECT_EQ(cooked.root[key], value);
  }
  EXPECT_EQ(cooked.root["buffers"].size(), 1);
  EXPECT_EQ(formats::as_text(view_of(cooked, {{"bufferView", secret}})), "abc");
  EXPECT_EQ(formats::as_text(view_of(cooked, cooked.root["accessors"][4])), "5678");
  EXPECT_EQ(view_of(cooked, cooked.root["images"][0]), picture);
  cooked.root["images"][0].erase("bufferView");
  EXPECT_EQ(cooked.root["images"], R"([{"mimeType": "image/png", "name": "kept"}])"_json);
}

TEST_F(Cook, ReplacedDataLeavesNoDeadBytesInAViewThatOthersUse) {
  file.add_accessor<float>({42}, "SCALAR");
  for (json& accessor : file.root["accessors"]) {
    accessor["byteOffset"] = file.root["bufferViews"][accessor["bufferView"].get<std::size_t>()]["byteOffset"];
    accessor["bufferView"] = 0;
  }
  file.root["bufferViews"] = {{{"buffer", 0}, {"byteLength", file.binary.size()}}};
  GltfFile cooked = cook();
  const json& accessors = cooked.root["accessors"];
  const auto count = [&](std::size_t accessor) { return accessors[accessor]["count"].get<std::size_t>(); };
  using formats::gltf::padded;
  EXPECT_EQ(cooked.binary.size(), (count(0) * 32) + padded(count(3) * 2) + 4 + padded(count(5) * 2));
  EXPECT_EQ(formats::load<float>(&view_of(cooked, accessors[4]).at(accessors[4]["byteOffset"])), 42);
  expect_same_triangles(file, cooked);
}

TEST_F(Cook, CompressedViewsAndUnknownChunksPassThrough) {
  file = {};
  file.add_view<char>({'x'});
  file.add_view<char>({'z', 'i', 'p'});
  file.set("/extensionsRequired", R"(["EXT_meshopt_compression", "ACME_a"])")
      .set("/buffers/1", R"({"byteLength": 99, "extensions": {"EXT_meshopt_compression": {"fallback": true}}})")
      .set("/bufferViews", R"([{"buffer": 1, "byteOffset": 8, "byteLength": 64, "extensions":
                                {"EXT_meshopt_compression": {"buffer": 0, "byteOffset": 4, "byteLength": 3}}}])");
  using namespace std::string_view_literals;
  const std::string_view chunk = "\4\0\0\0ACMEdata"sv;
  folder.write("in.glb", formats::gltf::join_chunks({file.root.dump(), file.binary, {bytes_of(chunk)}}));
  report = cook_model(folder / "in.glb", folder / "out.glb");
  EXPECT_TRUE(formats::as_text(folder.read("out.glb")).ends_with(chunk));
  GltfFile cooked = GltfFile::from_glb(folder.read("out.glb"));
  EXPECT_EQ(formats::as_text(cooked.binary), "zip\0"sv);
  file.set("/bufferViews/0/extensions/EXT_meshopt_compression/byteOffset", "0").set("/buffers/0/byteLength", "4");
  EXPECT_EQ(cooked.root, file.root);
  EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("still needs")));
}

TEST_F(Cook, CompressedMeshesStayCompressedAndGetLevels) {
  GltfFile packed = file;
  compress_view(packed, 0, sizeof(Vec3), "ATTRIBUTES");
  for (const GltfFile& source : {packed, draco_file(jumbled_ball(), DracoMethod::edgebreaker)}) {
    file = source;
    const GltfFile cooked = cook();
    EXPECT_THAT(report.warnings, IsEmpty());
    EXPECT_EQ(report.meshes_with_levels, 1);
    EXPECT_EQ(cooked.root["extensionsRequired"], file.root["extensionsRequired"]);
    const ModelData model = cooked.read();
    EXPECT_THAT(model.warnings, IsEmpty());
    EXPECT_TRUE(triangles_of(model.meshes[0].data) == triangles_of(file.read().meshes[0].data));
    EXPECT_FALSE(model.meshes[0].levels.value().coarser.empty());
  }
}

TEST_F(Cook, AMissingImageKeepsItsUri) {
  file.set("/images/0/uri", R"("gone.png")");
  EXPECT_EQ(cook().root["images"], file.root["images"]);
  EXPECT_THAT(report.warnings, testing::Contains(HasSubstr("images[0]: not embedded")));
}

TEST_F(Cook, ProgressRisesToOneAndStoppingAnywhereLeavesTheOldFile) {
  file.add_mesh(jumbled_ball(32));
  const std::filesystem::path input = folder.write("in.glb", file.glb());
  expect_progress_and_stops(8, [&](const OnProgress& on_progress) {
    const std::filesystem::path output = folder.write("out.glb", bytes_of("old"));
    try {
      cook_model(input, output, {.jobs = serial_jobs(), .on_progress = on_progress});
    } catch (const Error&) {
      EXPECT_EQ(formats::as_text(folder.read("out.glb")), "old");
      throw;
    }
  });
}

TEST_F(Cook, LevelsOfALaterVersionOrOfAnEditedMeshAreSkipped) {
  const GltfFile cooked = cook();
  file = cooked;
  file.primitive()["extensions"]["MYRIAD_levels"] = {{"version", 2}};
  EXPECT_FALSE(file.read().meshes[0].levels);
  EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr("a later version")));
  EXPECT_EQ(cook().root, file.root);

  file = cooked;
  file.primitive()["attributes"]["POSITION"] = 1;
  EXPECT_FALSE(file.read().meshes[0].levels);
  EXPECT_THAT(file.read().warnings, ElementsAre(HasSubstr("has changed since it was cooked")));
  EXPECT_TRUE(cook().read().meshes[0].levels);
}

TEST_F(Cook, LevelsWithNoSwellOpenAndAreReplacedByTheNextCook) {
  file = cook();
  const std::size_t count = file.read().meshes[0].levels->coarser.size();
  for (nlohmann::json& level : file.primitive()["extensions"]["MYRIAD_levels"]["coarser"]) {
    level.erase("swell");
  }
  EXPECT_EQ(file.read().meshes[0].levels->coarser.size(), count);
  EXPECT_GT(cook().read().meshes[0].levels->coarser.back().swell, 0);
}

TEST_F(Cook, SkinMovesWithItsVerticesAndNewWeightsVoidTheLevels) {
  const auto weights_at = [](Vec3 position) { return Vec4{glm::abs(position), 1}; };
  std::vector<Vec4> weights;
  std::ranges::transform(jumbled_ball().positions, std::back_inserter(weights), weights_at);
  const std::vector<std::array<std::uint8_t, 4>> joints(weights.size(), {0, 1, 2, 3});
  file.primitive()["attributes"]["JOINTS_0"] = file.add_accessor(joints, "VEC4", u8);
  file.primitive()["attributes"]["WEIGHTS_0"] = file.add_accessor(weights, "VEC4");
  file = cook();
  const ModelData::Mesh mesh = file.read().meshes[0];
  ASSERT_TRUE(mesh.levels);
  for (std::size_t vertex = 0; vertex < mesh.data.positions.size(); ++vertex) {
    const JointWeights& skin = mesh.data.skin0[vertex];
    Vec4 by_joint{0};
    for (int slot = 0; slot < 4; ++slot) {
      by_joint[skin.joints[slot]] += skin.weights[slot];
    }
    ASSERT_EQ(by_joint, weights_at(mesh.data.positions[vertex]));
  }
  file.primitive()["attributes"]["WEIGHTS_0"] = file.add_accessor(weights, "VEC4");
  EXPECT_FALSE(file.read().meshes[0].levels);
}

TEST_F(Cook, BrokenLevelsAreNamed) {
  const GltfFile cooked = cook();
  const std::string levels = "/meshes/0/primitives/0/extensions/MYRIAD_levels";
  EXPECT_TRUE(GltfFile{cooked}.set(levels + "/coarser/0/count", "1e9").is_refused("coarser[0].count: must be at most"));
  EXPECT_TRUE(GltfFile{cooked}.set(levels + "/coarser/0/count", "4").is_refused("whole triangles"));
  EXPECT_TRUE(GltfFile{cooked}.set(levels + "/coarser/1/error", "0").is_refused("errors never fall"));
  EXPECT_TRUE(GltfFile{cooked}.set(levels + "/coarser", "[]").is_refused("more elements than the levels take"));
  EXPECT_TRUE(GltfFile{cooked}.set(levels + "/indices", "0").is_refused("MYRIAD_levels.indices: must be SCALAR"));
}

TEST_F(Cook, BadInputLeavesTheOutputAsItWas) {
  folder.write("out.glb", bytes_of("old"));
  file.set("/nodes/0/children", "[0]");
  EXPECT_TRUE(refuses([&] { return cook(); }, "in.glb: nodes[0].children[0]", ErrorCode::bad_file));
  EXPECT_EQ(formats::as_text(folder.read("out.glb")), "old");
  EXPECT_EQ(folder.count(), 2);
}

}  // namespace
}  // namespace myriad::test
