#include <meshoptimizer.h>

#include <myriad/shapes.hpp>

#include "formats/samples.hpp"

namespace myriad::test {
namespace {

/// Positions and UVs of each triangle's corners, whatever the order of the triangles and whichever corner is first.
auto triangles_in(const MeshData& mesh) {
  std::multiset<std::array<std::array<float, 5>, 3>> triangles;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    std::array<std::array<float, 5>, 3> corners{};
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const Vec3 at = mesh.positions[mesh.indices[first + corner]];
      const Vec2 uv = mesh.uv0[mesh.indices[first + corner]];
      corners[corner] = {at.x, at.y, at.z, uv.x, uv.y};
    }
    std::ranges::rotate(corners, std::ranges::min_element(corners));
    triangles.insert(corners);
  }
  return triangles;
}

const MeshData& ball() {
  static const MeshData mesh = shapes::sphere({.segments = 8, .rings = 4});
  return mesh;
}

const std::string draco = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";

TEST(Draco, BothMethodsGiveTheTrianglesBack) {
  for (const DracoMethod method : {DracoMethod::sequential, DracoMethod::edgebreaker}) {
    const ModelData model = draco_file(ball(), method).read();
    EXPECT_EQ(triangles_in(model.meshes.at(0).data), triangles_in(ball()));
    EXPECT_THAT(model.warnings, IsEmpty());
  }
}

TEST(Draco, APointCloudGivesItsPoints) {
  const MeshData points = draco_file(ball(), DracoMethod::points).read().meshes.at(0).data;
  EXPECT_EQ(points.topology, Topology::points);
  EXPECT_EQ(points.positions, ball().positions);
}

TEST(Draco, TheDataBeatsStaleCountsAStripModeAndMissingIndices) {
  GltfFile file = draco_file(ball(), DracoMethod::edgebreaker);
  file.set("/accessors/0/count", "3").set("/accessors/1/count", "999").set("/meshes/0/primitives/0/mode", "5");
  file.primitive().erase("indices");
  EXPECT_EQ(triangles_in(file.read().meshes.at(0).data), triangles_in(ball()));
}

TEST(Draco, PrimitivesThatShareAccessorsKeepTheirOwnData) {
  GltfFile file = draco_file(ball(), DracoMethod::sequential);
  const MeshData other = shapes::sphere({.segments = 5, .rings = 3});
  file.root["meshes"] = std::vector(3, file.root["meshes"][0]);
  file.primitive(1)["extensions"]["KHR_draco_mesh_compression"]["bufferView"] =
      file.add_view(draco_file(other, DracoMethod::sequential).binary);
  const ModelData model = file.read();
  ASSERT_EQ(model.meshes.size(), 2);
  EXPECT_EQ(triangles_in(model.meshes[0].data), triangles_in(ball()));
  EXPECT_EQ(triangles_in(model.meshes[1].data), triangles_in(other));
}

TEST(Draco, AttributesOutsideTheDataAreReadAsUsual) {
  GltfFile file = draco_file(ball(), DracoMethod::sequential);
  file.primitive()["attributes"]["NORMAL"] = file.add_accessor(ball().normals, "VEC3");
  EXPECT_EQ(file.read().meshes.at(0).data.normals, ball().normals);
}

TEST(Draco, FaultsAreNamed) {
  const GltfFile file = draco_file(ball(), DracoMethod::edgebreaker);
  EXPECT_TRUE(GltfFile{file}
                  .set(draco + "/attributes/POSITION", "7")
                  .is_refused("compression: the Draco data has no attribute 7"));
  EXPECT_TRUE(GltfFile{file}
                  .set("/bufferViews/0/byteOffset", "1")
                  .set("/bufferViews/0/byteLength", "9")
                  .is_refused("not Draco"));
  EXPECT_TRUE(GltfFile{file}.set("/bufferViews/0/byteLength", "14").is_refused("cut short"));
  EXPECT_TRUE(GltfFile{file}.set("/bufferViews/0/byteLength", "200").is_refused("cannot decode the Draco data"));
}

TEST(Draco, CountsPastTheLimitsAreRefusedBeforeDecoding) {
  using namespace std::string_view_literals;
  const auto with_data = [](std::string_view data) {
    GltfFile file = draco_file(ball(), DracoMethod::edgebreaker);
    return file.set(draco + "/bufferView", std::to_string(file.add_view(std::vector(data.begin(), data.end()))));
  };
  // 2^30 vertices, then 2^30 triangles.
  EXPECT_TRUE(
      with_data("DRACO\2\2\1\0\0\0\1\x80\x80\x80\x80\4"sv).is_refused("ReadLimits::vertices", ErrorCode::limit));
  EXPECT_TRUE(
      with_data("DRACO\2\2\1\1\0\0\0\3\x80\x80\x80\x80\4\0"sv).is_refused("ReadLimits::bytes", ErrorCode::limit));
  EXPECT_EQ(draco_file(ball(), DracoMethod::sequential, 8).read().meshes.size(), 1);
  EXPECT_TRUE(draco_file(ball(), DracoMethod::sequential, 20).is_refused("far more attributes", ErrorCode::limit));
}

TEST(Meshopt, BothCodecVersionsAndBothIndexModesGiveTheTrianglesBack) {
  for (const char* extension : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    for (const char* mode : {"TRIANGLES", "INDICES"}) {
      GltfFile file;
      file.add_mesh(ball());
      compress_view(file, 0, sizeof(Vec3), "ATTRIBUTES", extension);
      compress_view(file, 2, sizeof(Vec2), "ATTRIBUTES", extension);
      compress_view(file, 3, sizeof(std::uint32_t), mode, extension);
      file.set("/buffers/1/uri", R"("fallback that is not there.bin")");
      const ModelData model = file.read();
      EXPECT_EQ(triangles_in(model.meshes.at(0).data), triangles_in(ball())) << extension << mode;
      EXPECT_THAT(model.warnings, IsEmpty());
    }
  }
}

TEST(Meshopt, EachFilterIsUndone) {
  GltfFile file = GltfFile::triangle();
  const std::vector<Vec4> values(3, {0.6F, 0, 0.8F, 1});
  const std::vector<Vec4> turns(3, {0.6F, 0, 0, 0.8F});
  std::vector<std::array<short, 4>> shorts(3);
  const auto add = [&](const auto& encoded, const char* type, int component, const char* filter) {
    const std::size_t accessor = file.add_accessor(encoded, type, component, component != f32);
    file.root["bufferViews"][accessor]["byteStride"] = sizeof encoded[0];
    compress_view(file, accessor, sizeof encoded[0], "ATTRIBUTES");
    file.root["bufferViews"][accessor]["extensions"]["KHR_meshopt_compression"]["filter"] = filter;
    return accessor;
  };
  meshopt_encodeFilterOct(shorts.data(), 3, 8, 16, &values[0].x);
  file.primitive()["attributes"]["NORMAL"] = add(shorts, "VEC3", i16, "OCTAHEDRAL");
  meshopt_encodeFilterColor(shorts.data(), 3, 8, 12, &values[0].x);
  file.primitive()["attributes"]["COLOR_0"] = add(shorts, "VEC4", u16, "COLOR");
  std::vector<std::array<std::uint32_t, 4>> words(3);
  meshopt_encodeFilterExp(words.data(), 3, 16, 20, &values[0].x, meshopt_EncodeExpSeparate);
  file.primitive()["attributes"]["POSITION"] = add(words, "VEC3", f32, "EXPONENTIAL");
  meshopt_encodeFilterQuat(shorts.data(), 3, 8, 16, &turns[0].x);
  const std::size_t rotations = add(shorts, "VEC4", i16, "QUATERNION");
  file.root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["ROTATION"] = rotations;

  const ModelData model = file.set("/extensionsUsed", R"(["KHR_mesh_quantization"])").read();
  const MeshData& mesh = model.meshes.at(0).data;
  const Vec3 expected{0.6F, 0, 0.8F};
  EXPECT_TRUE(close_to(mesh.positions.at(2), expected, 1e-3));
  EXPECT_TRUE(close_to(mesh.normals.at(2), expected, 1e-3));
  EXPECT_TRUE(close_to(Vec3{mesh.colors.at(2).r, mesh.colors.at(2).g, mesh.colors.at(2).b}, expected, 1e-3));
  EXPECT_TRUE(close_to(Vec3{model.nodes[0].copies.at(2)[1]}, Vec3{0, 0.28F, 0.96F}, 1e-3));
}

TEST(Meshopt, FaultsAreNamed) {
  GltfFile file = GltfFile::triangle();
  compress_view(file, 0, sizeof(Vec3), "ATTRIBUTES");
  compress_view(file, 1, sizeof(std::uint32_t), "TRIANGLES");
  const auto refused = [&](const std::string& view, const std::string& key, const char* value, const char* words) {
    const std::string pointer = "/bufferViews/" + view + "/extensions/KHR_meshopt_compression/" + key;
    return GltfFile{file}.set(pointer, value).is_refused(words);
  };
  EXPECT_TRUE(refused("0", "byteStride", "6", "byteStride: must be a multiple of 4"));
  EXPECT_TRUE(refused("0", "byteStride", "260", "byteStride: must be at most 256"));
  EXPECT_TRUE(refused("0", "filter", R"("COLOR")", "filter: COLOR does not go with ATTRIBUTES of 12 bytes"));
  EXPECT_TRUE(refused("0", "byteLength", "9", "compression: cannot decode"));
  EXPECT_TRUE(refused("0", "count", "100000000", "too few for 100000000 elements"));
  EXPECT_TRUE(refused("1", "byteStride", "1", "byteStride: must be 2 or 4"));
  EXPECT_TRUE(refused("1", "count", "4", "whole triangles"));
  EXPECT_TRUE(refused("1", "filter", R"("EXPONENTIAL")", "does not go with TRIANGLES"));
}

TEST(Meshopt, DataThatPacksAsWellAsCanBeIsNotTakenForABomb) {
  GltfFile file;
  file.add_mesh({.positions = std::vector<Vec3>(300'000)});
  compress_view(file, 0, sizeof(Vec3), "ATTRIBUTES");
  EXPECT_EQ(file.read().meshes.at(0).data.positions.size(), 300'000);
}

}  // namespace
}  // namespace myriad::test
