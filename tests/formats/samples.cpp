#include "formats/samples.hpp"

#include <draco/compression/encode.h>
#include <meshoptimizer.h>
#include <webp/encode.h>

#include <myriad/shapes.hpp>

namespace myriad::test {
namespace {

template <class Value>
int add_attribute(draco::Mesh& mesh, draco::GeometryAttribute::Type type, const std::vector<Value>& values) {
  draco::GeometryAttribute layout;
  layout.Init(type, nullptr, Value::length(), draco::DT_FLOAT32, false, sizeof(Value), 0);
  const int id = mesh.AddAttribute(layout, true, mesh.num_points());
  for (std::uint32_t vertex = 0; vertex < values.size(); ++vertex) {
    mesh.attribute(id)->SetAttributeValue(draco::AttributeValueIndex{vertex}, &values[vertex]);
  }
  return id;
}

}  // namespace

GltfFile rich_file() {
  GltfFile file = GltfFile::triangle();
  file.add_mesh(shapes::sphere({.segments = 24, .rings = 12}));
  file.add_texture({});
  file.root["accessors"][0]["sparse"] = file.sparse<Vec3>({1}, {{2, 0, 0}});
  file.root.merge_patch(R"({
    "scene": 0, "scenes": [{"nodes": [0, 3, 4]}],
    "nodes": [{"mesh": 1, "children": [2], "translation": [1, 2, 3], "rotation": [0, 0, 0, 1], "scale": [1, 2, 1],
               "extensions": {"MSFT_lod": {"ids": [1]}}, "extras": {"MSFT_screencoverage": [0.5, 0.1]}},
              {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]},
              {"camera": 0, "mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0},
                                                      "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}}},
              {"name": "a_LOD0", "mesh": 1, "camera": 1}, {"name": "a_LOD1", "mesh": 0, "scale": [2, 2, 2]}],
    "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1, "zfar": 10}},
                {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 10}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "color": [1, 1, 1], "intensity": 1, "range": 2,
                                                       "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.5}}]}},
    "samplers": [{"wrapS": 10497, "minFilter": 9728}], "textures": [{"source": 0, "sampler": 0}],
    "materials": [{"alphaMode": "MASK", "alphaCutoff": 0.5, "emissiveFactor": [1, 1, 1],
                   "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}},
                   "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 1], "metallicFactor": 1, "baseColorTexture":
                     {"index": 0, "texCoord": 0, "extensions": {"KHR_texture_transform": {"scale": [1, 1]}}}}}]})"_json);
  file.primitive(1).update({{"material", 0}, {"mode", 4}, {"targets", {{{"POSITION", 2}}}}});
  file.primitive(0)["mode"] = 5;
  return file;
}

GltfFile moving_file() {
  GltfFile file = GltfFile::triangle();
  const auto thrice = [&](auto value, const char* type, int component, bool normalized = false) {
    return file.add_accessor(std::vector(3, value), type, component, normalized);
  };
  using Bytes4 = std::array<std::uint8_t, 4>;
  file.primitive()["attributes"].update({{"NORMAL", thrice(Vec3{0, 0, 1}, "VEC3", f32)},
                                         {"TANGENT", thrice(Vec4{1, 0, 0, 1}, "VEC4", f32)},
                                         {"COLOR_0", thrice(Bytes4{9, 9, 9, 9}, "VEC4", u8, true)},
                                         {"TEXCOORD_2", thrice(std::array<short, 2>{1, 2}, "VEC2", i16)},
                                         {"JOINTS_0", thrice(Bytes4{0, 1, 0, 0}, "VEC4", u8)},
                                         {"WEIGHTS_0", 4},
                                         {"JOINTS_1", 6},
                                         {"WEIGHTS_1", 3}});
  file.add_accessor<float>({0, 1, 2}, "SCALAR");
  file.add_accessor<Mat4>({Mat4{1}, Mat4{1}}, "MAT4");
  file.add_accessor<float>({0}, "SCALAR");
  file.add_texture({1, 2, 3, 4});
  file.primitive().update(R"({"material": 0, "targets": [{"POSITION": 0, "NORMAL": 2, "TANGENT": 2}],
    "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}})"_json);
  file.root["meshes"][0].update(R"({"weights": [0.5], "extras": {"targetNames": ["a"]}})"_json);
  file.root.merge_patch(R"({
    "extensionsUsed": ["KHR_mesh_quantization", "KHR_texture_basisu"], "extensionsRequired": ["KHR_mesh_quantization"],
    "nodes": [{"mesh": 0, "skin": 0, "weights": [1], "name": "b_LOD0"}, {"children": [2]}, {},
              {"mesh": 0, "skin": 0, "name": "b_LOD1"}],
    "skins": [{"joints": [1, 2], "skeleton": 1, "inverseBindMatrices": 8}],
    "animations": [{"samplers": [{"input": 7, "output": 3}, {"input": 7, "output": 7, "interpolation": "STEP"},
                                 {"input": 9, "output": 0, "interpolation": "CUBICSPLINE"}],
                    "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}},
                                 {"sampler": 1, "target": {"node": 0, "path": "weights"}},
                                 {"sampler": 2, "target": {"node": 2, "path": "scale"}}]}],
    "extensions": {"KHR_materials_variants": {"variants": [{"name": "a"}, {"name": "a"}]}},
    "materials": [
      {"normalTexture": {"index": 0, "texCoord": 2, "scale": 1}, "emissiveTexture": {"index": 0},
       "occlusionTexture": {"index": 0, "strength": 1}, "doubleSided": true, "extensions": {
         "KHR_materials_anisotropy": {"anisotropyStrength": 1, "anisotropyRotation": 1},
         "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.5},
         "KHR_materials_dispersion": {"dispersion": 1}, "KHR_materials_ior": {"ior": 1.5},
         "KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceIor": 1.3, "iridescenceThicknessMinimum": 1,
                                       "iridescenceThicknessMaximum": 400},
         "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 1},
         "KHR_materials_specular": {"specularFactor": 1, "specularColorFactor": [1, 1, 1]},
         "KHR_materials_transmission": {"transmissionFactor": 1},
         "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 1, "attenuationColor": [1, 1, 1]}}},
      {"alphaMode": "BLEND", "extensions": {"KHR_materials_unlit": {}}},
      {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.5, "diffuseFactor": [1, 1, 1, 1],
                                                              "specularGlossinessTexture": {"index": 0}}}}]})"_json);
  return file;
}

GltfFile draco_file(const MeshData& mesh, DracoMethod method, int unused_attributes) {
  draco::Mesh source;
  source.set_num_points(static_cast<std::uint32_t>(mesh.positions.size()));
  const int uvs = add_attribute(source, draco::GeometryAttribute::TEX_COORD, mesh.uv0);
  const int positions = add_attribute(source, draco::GeometryAttribute::POSITION, mesh.positions);
  for (int count = 0; count < unused_attributes; ++count) {
    add_attribute(source, draco::GeometryAttribute::GENERIC, mesh.positions);
  }
  for (std::size_t corner = 0; corner < mesh.indices.size(); corner += 3) {
    const auto at = [&](std::size_t step) { return draco::PointIndex{mesh.indices[corner + step]}; };
    source.AddFace({at(0), at(1), at(2)});
  }
  auto metadata = std::make_unique<draco::AttributeMetadata>();
  metadata->AddEntryString("name", "uv");
  metadata->AddSubMetadata("empty", std::make_unique<draco::Metadata>());
  source.AddAttributeMetadata(uvs, std::move(metadata));

  draco::Encoder encoder;
  draco::EncoderBuffer encoded;
  encoder.SetEncodingMethod(method == DracoMethod::edgebreaker ? draco::MESH_EDGEBREAKER_ENCODING : 0);
  const bool is_cloud = method == DracoMethod::points;
  const draco::Status status =
      is_cloud ? encoder.EncodePointCloudToBuffer(source, &encoded) : encoder.EncodeMeshToBuffer(source, &encoded);
  if (!status.ok()) {
    throw std::runtime_error{status.error_msg()};
  }

  GltfFile file;
  file.add_view(*encoded.buffer());
  const auto accessor = [&](const char* type, int component, std::size_t count) {
    return file.add("accessors", {{"type", type}, {"componentType", component}, {"count", count}});
  };
  json& primitive = file.primitive();
  primitive["attributes"]["POSITION"] = accessor("VEC3", f32, mesh.positions.size());
  primitive["attributes"]["TEXCOORD_0"] = accessor("VEC2", f32, mesh.positions.size());
  primitive[is_cloud ? "mode" : "indices"] = is_cloud ? 0 : accessor("SCALAR", u16, mesh.indices.size());
  primitive["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", 0}, {"attributes", {{"POSITION", positions}, {"TEXCOORD_0", uvs}}}};
  return file.set("/nodes/0/mesh", "0").set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
}

void compress_view(GltfFile& file, std::size_t view, std::size_t stride, const std::string& mode,
                   const std::string& extension) {
  json& entry = file.root["bufferViews"][view];
  const std::size_t offset = entry["byteOffset"];
  const std::size_t count = entry["byteLength"].get<std::size_t>() / stride;
  const void* plain = &file.binary[offset];
  const auto* indices = static_cast<const unsigned*>(plain);
  std::vector<unsigned char> packed((count * stride * 2) + 1024);
  if (mode == "ATTRIBUTES") {
    packed.resize(meshopt_encodeVertexBufferLevel(packed.data(), packed.size(), plain, count, stride, 2,
                                                  extension.starts_with("KHR") ? 1 : 0));
  } else if (mode == "TRIANGLES") {
    packed.resize(meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices, count));
  } else {
    packed.resize(meshopt_encodeIndexSequence(packed.data(), packed.size(), indices, count));
  }
  std::memset(&file.binary[offset], 0xff, count * stride);
  entry["buffer"] = 1;
  entry["extensions"][extension] = {{"buffer", 0},          {"byteOffset", file.binary.size()},
                                    {"count", count},       {"byteLength", packed.size()},
                                    {"byteStride", stride}, {"mode", mode}};
  formats::append(file.binary, std::as_bytes(std::span{packed}));
  file.binary.resize(formats::gltf::padded(file.binary.size()));
  file.root["buffers"][0]["byteLength"] = file.binary.size();
  file.root["buffers"][1] = {{"byteLength", file.binary.size()}, {"extensions", {{extension, {{"fallback", true}}}}}};
  file.root["extensionsRequired"] = {extension};
}

Bytes webp_of(const Image& image) {
  const auto width = static_cast<int>(image.width);
  std::uint8_t* data = nullptr;
  const std::size_t size =
      WebPEncodeLosslessRGBA(&image.pixels[0].r, width, static_cast<int>(image.height), width * 4, &data);
  Bytes bytes;
  formats::append(bytes, std::as_bytes(std::span{data, size}));
  WebPFree(data);
  return bytes;
}

}  // namespace myriad::test
