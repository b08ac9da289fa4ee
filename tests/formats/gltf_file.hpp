#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/folder.hpp"
#include "formats/gltf/glb.hpp"
#include "formats/images.hpp"

namespace myriad::test {

using nlohmann::json;
using Indices = std::vector<std::uint32_t>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline constexpr int i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126;

inline Bytes png_of(Rgba8 color) {
  const std::vector pixels(6, color);
  return formats::encode_png({3, 2}, std::as_bytes(std::span{pixels}));
}

/// `job` must report at least so many different shares, rising to 1, and stop at whichever report says so.
inline void expect_progress_and_stops(std::size_t least, const std::function<void(const OnProgress&)>& job) {
  std::vector<double> shares;
  job([&](double done) {
    shares.push_back(done);
    return true;
  });
  ASSERT_GE(std::set(shares.begin(), shares.end()).size(), least);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_GE(shares.front(), 0);
  EXPECT_EQ(shares.back(), 1);
  for (std::size_t stop = 1; stop <= shares.size(); ++stop) {
    std::size_t calls = 0;
    EXPECT_TRUE(
        refuses([&] { job([&](double /*done*/) { return ++calls < stop; }); }, "cancelled", ErrorCode::cancelled));
    EXPECT_EQ(calls, stop);
  }
}

/// A glTF file that a test puts together, with one buffer.
struct GltfFile {
  json root = R"({"asset": {"version": "2.0"}})"_json;
  Bytes binary{};

  /// One node, one mesh, and one triangle: accessors[0] is its positions and accessors[1] its indices.
  static GltfFile triangle() {
    GltfFile file;
    file.add("nodes",
             {{"mesh", file.add_mesh({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}})}});
    return file;
  }

  static GltfFile from_glb(ByteSpan bytes) {
    const auto chunks = formats::gltf::split_chunks(bytes, "");
    const ByteSpan binary = chunks.binary.value_or(ByteSpan{});
    return {json::parse(chunks.json), {binary.begin(), binary.end()}};
  }

  json& primitive(std::size_t mesh = 0, std::size_t index = 0) { return root["meshes"][mesh]["primitives"][index]; }

  /// A JSON pointer, such as "/nodes/0/mesh", and JSON text.
  GltfFile& set(const std::string& pointer, std::string_view value) {
    root[json::json_pointer{pointer}] = json::parse(value);
    return *this;
  }

  std::size_t add(const char* array, const json& entry) {
    root[array].push_back(entry);
    return root[array].size() - 1;
  }

  template <class Value>
  std::size_t add_view(const std::vector<Value>& values) {
    const std::size_t offset = binary.size();
    formats::append(binary, std::as_bytes(std::span{values}));
    binary.resize(formats::gltf::padded(binary.size()));
    root["buffers"][0]["byteLength"] = binary.size();
    return add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", values.size() * sizeof(Value)}});
  }

  /// Each value is one element.
  template <class Value>
  std::size_t add_accessor(const std::vector<Value>& values, const char* type, int component = f32,
                           bool normalized = false) {
    return add("accessors", {{"bufferView", add_view(values)},
                             {"count", values.size()},
                             {"type", type},
                             {"componentType", component},
                             {"normalized", normalized}});
  }

  template <class Value>
  json sparse(const std::vector<std::uint8_t>& places, const std::vector<Value>& values) {
    return {{"count", places.size()},
            {"indices", {{"bufferView", add_view(places)}, {"componentType", u8}}},
            {"values", {{"bufferView", add_view(values)}}}};
  }

  json make_primitive(const MeshData& mesh) {
    json made;
    made["attributes"]["POSITION"] = add_accessor(mesh.positions, "VEC3");
    if (!mesh.normals.empty()) {
      made["attributes"]["NORMAL"] = add_accessor(mesh.normals, "VEC3");
    }
    if (!mesh.uv0.empty()) {
      made["attributes"]["TEXCOORD_0"] = add_accessor(mesh.uv0, "VEC2");
    }
    if (!mesh.indices.empty()) {
      made["indices"] = add_accessor(mesh.indices, "SCALAR", u32);
    }
    return made;
  }
  std::size_t add_mesh(const MeshData& mesh) { return add("meshes", {{"primitives", {make_primitive(mesh)}}}); }

  /// A texture of one colour, with an image of its own.
  std::size_t add_texture(Rgba8 color) {
    return add("textures",
               {{"source", add("images", {{"bufferView", add_view(png_of(color))}, {"mimeType", "image/png"}})}});
  }

  [[nodiscard]] Bytes glb() const { return formats::gltf::join_chunks({root.dump(), binary}); }
  [[nodiscard]] ModelData read(const ReadOptions& options = {}) const { return read_model(glb(), {}, options); }

  [[nodiscard]] testing::AssertionResult is_refused(const std::string& words,
                                                    ErrorCode code = ErrorCode::bad_file) const {
    return refuses([&] { return read(); }, words, code);
  }
};

}  // namespace myriad::test
