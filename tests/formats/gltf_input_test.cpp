#include <cmath>
#include <myriad/scene.hpp>

#include "formats/samples.hpp"

// Files as people save them, where a file may reach, and bad files.
namespace myriad::test {
namespace {

/// One point, at (1, 2, 3), in the buffer that `uri` names.
std::string point_at(const std::string& uri) {
  return R"({"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
             "accessors": [{"bufferView": 0.0, "count": 1.0, "type": "VEC3", "componentType": 5.126e3}],
             "bufferViews": [{"buffer": 0, "byteLength": 12, "byteStride": 0, "name": null}],
             "buffers": [{"byteLength": 12, "uri": )" +
         json(uri).dump() + "}]}";
}
constexpr Vec3 point{1, 2, 3};
const ByteSpan point_bytes = std::as_bytes(std::span{&point, 1});

Vec3 point_of(const ModelData& model) { return model.meshes.at(0).data.positions.at(0); }

TEST(GltfInput, DataUrisMayBeBase64OrEscaped) {
  for (const char* uri : {"data:application/octet-stream;base64,AACAPwAAAEAAAEBA",
                          "DATA:;BASE64,AACAPwAA\r\nAEAAAEBAAA==", "data:;base64,AACAPwAAAEAAAEBAAA%3D%3D",
                          "data:,%00%00%80%3f%00%00%00@%00%00@@"}) {
    EXPECT_EQ(point_of(read_model(bytes_of(point_at(uri)))), point) << uri;
  }
}

TEST(GltfInput, NamesMayHoldSpacesEscapesAndAnyScript) {
  const Folder folder;
  for (const auto& [name, uri] : std::map<std::string, std::string>{{"a b.bin", "a b.bin"},
                                                                    {"c d.bin", "./c%20d.bin"},
                                                                    {"rig:body.bin", "rig%3Abody.bin"},
                                                                    {"sphère.bin", "sph%C3%A8re.bin"},
                                                                    {"形/立方體.bin", "形\\立方體.bin"},
                                                                    {"100%+#.bin", "100%+#.bin"}}) {
    folder.write(name, point_bytes);
    const ModelData model = read_model(folder.write("modèle 一.GLTF", bytes_of(point_at(uri))));
    EXPECT_EQ(point_of(model), point) << uri;
    EXPECT_EQ(model.name, "modèle 一");
  }
}

TEST(GltfInput, ByteOrderMarkAndCrlfAreAccepted) {
  const std::string text =
      "\xef\xbb\xbf\r\n{\"asset\":\r\n{\"version\": \"2.0\"},\r\n\"nodes\": [{\"name\": \"é\"}]}\r\n";
  EXPECT_EQ(read_model(bytes_of(text)).nodes.at(0).name, "é");
}

TEST(GltfInput, GlbIsKnownByItsBytes) {
  const Folder folder;
  EXPECT_EQ(read_model(folder.write("wrong.gltf", GltfFile::triangle().glb())).meshes.size(), 1);
}

class GltfReach : public testing::Test {
 protected:
  ModelData read_buffer(const std::string& uri, const ReadOptions& options = {}) {
    return read_model(folder.write("pack/model/m.gltf", bytes_of(point_at(uri))), options);
  }
  ModelData read_picture(const std::string& uri) {
    GltfFile file;
    file.set("/textures/0/source", "0").set("/materials/0/normalTexture/index", "0").root["images"][0]["uri"] = uri;
    return read_model(folder.write("pack/model/m.glb", file.glb()));
  }
  testing::AssertionResult is_out_of_reach(const std::string& uri) {
    return refuses([&] { return read_buffer(uri); }, "--root (ReadOptions::root)", ErrorCode::io);
  }

  Folder folder;
};

TEST_F(GltfReach, EndsAtTheModelsFolderUnlessARootIsGiven) {
  folder.write("pack/outside.bin", point_bytes);
  folder.write("pack/model-2/outside.bin", point_bytes);
  folder.write("pack/model/inside.bin", point_bytes);
  std::filesystem::create_symlink("../outside.bin", folder / "pack/model/link.bin");
  std::filesystem::create_directory_symlink("..", folder / "pack/model/up");
  for (const char* uri : {"../outside.bin", "%2e%2e%2foutside.bin", "..\\outside.bin", "../model-2/outside.bin",
                          "link.bin", "up/outside.bin", "missing/../link.bin"}) {
    EXPECT_TRUE(is_out_of_reach(uri)) << uri;
    EXPECT_EQ(point_of(read_buffer(uri, {.root = folder / "pack/"})), point) << uri;
  }
  EXPECT_TRUE(is_out_of_reach("../missing.bin"));
  EXPECT_EQ(point_of(read_buffer("../model/inside.bin")), point);
}

TEST_F(GltfReach, TakesInImagesInSiblingFoldersWithUsualNames) {
  for (const std::string name : {"textures/a.png", "Maps/deep/a.PNG", "images/a.png"}) {
    folder.write("pack/" + name, png_of({}));
    EXPECT_EQ(read_picture("../" + name).textures.size(), 1) << name;
  }
  folder.write("pack/private/a.png", png_of({}));
  EXPECT_TRUE(refuses([&] { return read_picture("../private/a.png"); }, "--root", ErrorCode::io));
  folder.write("pack/textures/notes.bin", point_bytes);
  EXPECT_TRUE(is_out_of_reach("../textures/notes.bin"));
}

TEST_F(GltfReach, OnlyRegularFilesAreOpened) {
  folder.write("pack/model/sub/a.bin", point_bytes);
  EXPECT_TRUE(refuses([&] { return read_buffer("sub"); }, "it is a folder", ErrorCode::io));
  EXPECT_TRUE(refuses([&] { return read_buffer("gone.bin"); }, "m.gltf: buffers[0].uri: cannot read", ErrorCode::io));
}

TEST_F(GltfReach, AddressesAndAbsolutePathsNeverGetToTheResolver) {
  const std::string absolute = utf8(folder.write("a.bin", point_bytes));
  const Resolver unexpected = [](const std::string& path) {
    ADD_FAILURE() << "asked for " << path;
    return Bytes{};
  };
  for (const std::string& uri : {absolute, "file://" + absolute, "%2f" + absolute, std::string{"scheme:a.bin"}}) {
    EXPECT_TRUE(refuses([&] { return read_model(bytes_of(point_at(uri)), unexpected); }, "only relative paths",
                        ErrorCode::unsupported));
  }
  EXPECT_TRUE(refuses([] { return read_model(bytes_of(point_at("a.bin"))); }, "no resolver", ErrorCode::io));
}

TEST_F(GltfReach, AnImageThatIsMissingOrAtAnAddressIsAWarning) {
  for (const char* uri : {"gone.png", "scheme://host/a.png", "data:;base64,*"}) {
    const ModelData model = read_picture(uri);
    EXPECT_THAT(model.textures, IsEmpty()) << uri;
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("images[0].uri: skipped: "))) << uri;
  }
}

TEST(GltfErrors, NameThePlaceAndTheCause) {
  struct Fault {
    const char* pointer;
    const char* value;
    const char* message;
    ErrorCode code = ErrorCode::bad_file;
  };
  const Fault faults[]{
      {"/asset", "{}", "asset.version: is missing"},
      {"/asset/version", R"("1.0")", "only glTF 2", ErrorCode::unsupported},
      {"/extensionsRequired", R"(["ACME_a", "MSFT_lod", "ACME_b"])", R"("ACME_a", "ACME_b")", ErrorCode::unsupported},
      {"/nodes", "{}", "nodes: must be an array, not an object"},
      {"/nodes/0/mesh", "1", "nodes[0].mesh: there is no meshes[1]"},
      {"/nodes/0/mesh", "-1", "nodes[0].mesh: must be at least 0"},
      {"/nodes/0/mesh", "0.5", "nodes[0].mesh: must be a whole number"},
      {"/nodes/0/mesh", R"("0")", "nodes[0].mesh: must be a number, not a string"},
      {"/nodes/0/scale", "[1, 1]", "nodes[0].scale: must have 3 numbers"},
      {"/nodes/0/scale", "[1, 1e300, 1]", "nodes[0].scale[1]: 1e+300 is too large"},
      {"/nodes/0/rotation", "[0, 0, 0, 0]", "nodes[0].rotation: a quaternion of all zeros"},
      {"/nodes/0/matrix", "[1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]", "nodes[0].matrix: its last row"},
      {"/nodes/0/children", "[0]", "nodes[0].children[0]: nodes[0] is its own ancestor"},
      {"/nodes", R"([{}, {"children": [0, 2]}, {"children": [1]}])", "nodes[1]: is its own ancestor"},
      {"/nodes", R"([{}, {"children": [0]}, {"children": [0]}])", "nodes[0] is already a child of nodes[1]"},
      {"/scenes", R"([{"nodes": [0, 0]}])", "scenes[0].nodes[1]: nodes[0] is listed twice"},
      {"/accessors/0/count", "4", "accessors[0]: its 4 elements end at byte 48, past the 36 bytes of bufferViews[0]"},
      {"/accessors/0/byteOffset", "18446744073709551615", "accessors[0].byteOffset: must be at most"},
      {"/accessors/0/count", "2", "primitives[0].indices: element 2 of accessors[1] is 2, past the primitive's 2"},
      {"/accessors/0/type", R"("VEC2")", "meshes[0].primitives[0].attributes.POSITION: must be VEC3"},
      {"/accessors/0/componentType", "5123", "POSITION: must hold float, but accessors[0] holds unsigned short"},
      {"/accessors/0/componentType", "5124", "accessors[0].componentType: 5124 is not"},
      {"/accessors/1/componentType", "5126", "primitives[0].indices: must hold unsigned byte or"},
      {"/accessors/0", R"({"count": 4e9, "type": "VEC3", "componentType": 5126})", "count: ", ErrorCode::limit},
      {"/bufferViews/0/byteStride", "8", "bufferViews[0].byteStride: must be at least 12"},
      {"/bufferViews/0/byteOffset", "16", "bufferViews[0]: ends at byte 52, past the 48 bytes of buffers[0]"},
      {"/buffers/0/byteLength", "1e12", "buffers[0].byteLength: is 1000000000000, but the data has only 48"},
      {"/buffers/0/uri", R"("data:;base64,AA*A")", R"(buffers[0].uri: "*" at place 2)"},
      {"/buffers/0/uri", R"("a%00.bin")", "control character"},
      {"/meshes/0/primitives/0/mode", "7", "primitives[0].mode: must be at most 6"},
      {"/materials/0/alphaMode", R"("blend")", "materials[0].alphaMode: must be one of OPAQUE, MASK, BLEND"},
  };
  for (const Fault& fault : faults) {
    EXPECT_TRUE(GltfFile::triangle().set(fault.pointer, fault.value).is_refused(fault.message, fault.code))
        << fault.pointer << " = " << fault.value;
  }
}

TEST(GltfErrors, BadDataIsNamed) {
  GltfFile file = GltfFile::triangle();
  file.root["accessors"][0]["sparse"] = file.sparse<Vec3>({3}, {{}});
  EXPECT_TRUE(file.is_refused("accessors[0].sparse.indices: 3 is past"));
  file.root["accessors"][0]["sparse"] = file.sparse<Vec3>({1, 1}, {{}, {}});
  EXPECT_TRUE(file.is_refused("accessors[0].sparse.indices: must rise"));
  file.root["accessors"][0]["sparse"] = file.sparse<Vec3>({1}, {Vec3{INFINITY}});
  EXPECT_TRUE(file.is_refused("POSITION: accessors[0] holds numbers that are not finite"));

  file = GltfFile::triangle();
  file.primitive()["attributes"]["NORMAL"] = file.add_accessor(std::vector<Vec3>(2), "VEC3");
  EXPECT_TRUE(file.is_refused("NORMAL: accessors[2] has 2 elements, but POSITION has 3"));
}

TEST(GltfErrors, WhatIsNotGltfIsToldApart) {
  const auto says = [](std::string_view text, const char* words, ErrorCode code = ErrorCode::bad_file) {
    return refuses([&] { return read_model(bytes_of(text)); }, words, code);
  };
  EXPECT_TRUE(says("", "empty"));
  EXPECT_TRUE(refuses([] { return read_model(bytes_of("solid cube"), {}, {.name = "a.GLB"}); },
                      "a.GLB: not a glTF file", ErrorCode::bad_file));
  EXPECT_TRUE(says("\xff\xfe{", "UTF-16"));
  EXPECT_TRUE(says("{\n\"asset\": }", "line 2, column 10"));
  EXPECT_TRUE(says(R"({"extras": )" + std::string(1'000'000, '['), "nests more than 1024", ErrorCode::limit));
  const Bytes glb = GltfFile::triangle().glb();
  for (std::size_t size = 4; size < glb.size(); ++size) {
    EXPECT_TRUE(says(formats::as_text(glb).substr(0, size), "cut short"));
  }
}

TEST(GltfErrors, SmallFileCannotNameTheSameBytesPastTheMemoryLimit) {
  GltfFile file = GltfFile::triangle();
  json node = file.root["nodes"][0];
  node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] =
      file.add_accessor(std::vector<Vec3>(1000), "VEC3");
  file.root["nodes"] = std::vector(100, node);
  EXPECT_TRUE(
      refuses([&] { return file.read({.limits = {.bytes = 1'000'000}}); }, "ReadLimits::bytes", ErrorCode::limit));
  EXPECT_EQ(file.read({.limits = {.bytes = 7'000'000}}).nodes.size(), 100);
}

/// Changes one to three values in the JSON, or bytes in the file.
Bytes mutate(GltfFile file, const std::vector<json::json_pointer>& places, std::mt19937& random) {
  static const json odd = R"([null, true, "", "VEC4", "MAT3", [], {}, [0], -1, 0, 1, 2, 3, 4, 0.5, 255, 5121, 5125,
                              65536, 4294967295, 4294967296, 1e-320, 3e38, -3e38, 1e308])"_json;
  const std::size_t changes = 1 + (random() % 3);
  if (random() % 4 == 0) {
    Bytes bytes = file.glb();
    for (std::size_t change = 0; change < changes; ++change) {
      bytes[random() % bytes.size()] = static_cast<std::byte>(random());
    }
    return bytes;
  }
  for (std::size_t change = 0; change < changes; ++change) {
    json::json_pointer place = places[random() % places.size()];
    place = random() % 5 == 0 ? place.parent_pointer() : place;
    if (file.root.contains(place)) {
      file.root[place] = odd[random() % odd.size()];
    }
  }
  return file.glb();
}

TEST(GltfErrors, MutatedFileIsRefusedOrElseSpawnsAndCooks) {
  const Folder folder;
  const ReadOptions options{.jobs = serial_jobs(), .limits = {.bytes = 1U << 24U}};
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed): repeatable
  cook_model(folder.write("in.glb", rich_file().glb()), folder / "cooked.glb");
  for (const GltfFile& file : {rich_file(), GltfFile::from_glb(folder.read("cooked.glb"))}) {
    std::vector<json::json_pointer> places;
    const json flat = file.root.flatten();
    for (const auto& entry : flat.items()) {
      places.emplace_back(entry.key());
    }
    int loaded = 0;
    for (int round = 0; round < 1000; ++round) {
      SCOPED_TRACE(round);
      const Bytes bytes = mutate(file, places, random);
      try {
        ModelData model = read_model(bytes, {}, options);
        Scene scene{{.jobs = options.jobs}};
        EXPECT_NO_THROW(scene.spawn(scene.add_model(std::move(model))));
        cook_model(folder.write("in.glb", bytes), folder / "out.glb", options);
        EXPECT_NO_THROW(static_cast<void>(read_model(folder / "out.glb", options)));
        ++loaded;
      } catch (const Error& error) {
        EXPECT_NE(error.code(), ErrorCode::invalid_argument) << error.what();
      }
    }
    EXPECT_GT(loaded, 100);
    EXPECT_LT(loaded, 900);
  }
}

}  // namespace
}  // namespace myriad::test
