#include <meshoptimizer.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "formats/assimp/convert.hpp"
#include "formats/gltf/primitive.hpp"
#include "scene/checks.hpp"

namespace myriad::formats::assimp {
namespace {

using detail::is_finite;

template <class Value, class Source, class Convert>
std::vector<Value> converted(const Source* values, const aiMesh& mesh, Convert convert) {
  std::vector<Value> result(items(values, mesh.mNumVertices).size());
  std::ranges::transform(items(values, mesh.mNumVertices), result.begin(), convert);
  return result;
}

Vec3 finite_or_zero(Vec3 vector) { return is_finite(vector) ? vector : Vec3{0}; }

Vec3 unit_or_zero(Vec3 vector) { return finite_or_zero(vector / glm::length(vector)); }

/// These formats put (0, 0) at the bottom left.
Vec2 uv_of(const aiVector3D& uv) { return Vec2{finite_or_zero({uv.x, 1 - uv.y, 0})}; }

std::vector<Color> colors_of(const aiMesh& mesh, unsigned set) {
  static const auto table = [] {
    std::array<float, 256> linear{};
    for (std::size_t code = 0; code < linear.size(); ++code) {
      linear[code] = linear_from_srgb(static_cast<float>(code) / 255);
    }
    return linear;
  }();
  const std::span<const aiColor4D> colors = items(mesh.mColors[set], mesh.mNumVertices);
  // Some programs write 0 to 255 where 0 to 1 is meant, and some a set that was never painted.
  const bool in_bytes = std::ranges::any_of(colors, [](const aiColor4D& c) { return std::max({c.r, c.g, c.b}) > 2; });
  if (std::ranges::all_of(colors, [](const aiColor4D& color) { return color == aiColor4D{0}; })) {
    return {};
  }
  // Assimp leaves the alpha of a 3MF colour that has none at 0.
  const bool has_alpha = std::ranges::any_of(colors, [](const aiColor4D& color) { return color.a != 0; });
  const auto channel = [&](float value) {
    const float share = share_of(in_bytes ? value / 255 : value);
    const auto code = static_cast<std::size_t>((share * 255) + 0.001F);
    return std::abs((share * 255) - static_cast<float>(code)) < 0.001F ? table[code] : linear_from_srgb(share);
  };
  return converted<Color>(mesh.mColors[set], mesh, [&](const aiColor4D& color) {
    return Color{channel(color.r), channel(color.g), channel(color.b), has_alpha ? share_of(color.a, 1) : 1};
  });
}

/// As glTF names them.
void add_further_sets(const aiMesh& mesh, MeshData& data) {
  const auto add = [&]<class Value>(const char* prefix, unsigned set, const std::vector<Value>& values) {
    if (!values.empty()) {
      constexpr std::uint8_t components = sizeof(Value) / sizeof(float);
      std::vector<float> floats(values.size() * components);
      std::memcpy(floats.data(), values.data(), floats.size() * sizeof(float));
      data.attributes[prefix + std::to_string(set)] = {std::move(floats), components};
    }
  };
  for (unsigned set = 2; set < AI_MAX_NUMBER_OF_TEXTURECOORDS; ++set) {
    add("TEXCOORD_", set, converted<Vec2>(mesh.mTextureCoords[set], mesh, uv_of));
  }
  for (unsigned set = 1; set < AI_MAX_NUMBER_OF_COLOR_SETS; ++set) {
    add("COLOR_", set, colors_of(mesh, set));
  }
}

/// Keeps each vertex's eight heaviest bones. Returns whether some vertex has none.
bool add_skin(const aiMesh& mesh, MeshData& data) {
  if (mesh.mNumBones >= 0xffff) {
    fail(ErrorCode::limit, "the mesh {} has {} bones; the most is 65534", quote(text_of(mesh.mName)), mesh.mNumBones);
  }
  data.skin0.resize(mesh.mNumVertices);
  data.skin1.resize(mesh.mNumVertices);
  std::uint16_t joint = 0;
  for (const aiBone* bone : items(mesh.mBones, mesh.mNumBones)) {
    for (const aiVertexWeight& entry : items(bone->mWeights, bone->mNumWeights)) {
      if (entry.mVertexId < mesh.mNumVertices && std::isfinite(entry.mWeight)) {
        gltf::keep_if_heavier(data, entry.mVertexId, joint, entry.mWeight);
      }
    }
    ++joint;
  }
  const auto is_loose = [](const JointWeights& set) { return set.weights == Vec4{0}; };
  if (std::ranges::all_of(data.skin1, is_loose)) {
    data.skin1 = std::vector<JointWeights>{};
  }
  const bool any_loose = std::ranges::any_of(data.skin0, is_loose);
  std::ranges::replace_if(data.skin0, is_loose, JointWeights{{joint}, {1, 0, 0, 0}});
  for (std::size_t vertex = 0; vertex < data.skin0.size(); ++vertex) {
    Vec4 none{0};
    Vec4& more = data.skin1.empty() ? none : data.skin1[vertex].weights;
    const float sum = glm::dot(data.skin0[vertex].weights + more, Vec4{1});
    data.skin0[vertex].weights /= sum;
    more /= sum;
  }
  return any_loose;
}

/// Assimp has where each vertex goes, and we how far.
MorphTarget target_of(const aiAnimMesh& shape, const MeshData& data) {
  MorphTarget target{text_of(shape.mName)};
  if (shape.mNumVertices != data.positions.size()) {
    return target;
  }
  for (const aiVector3D& position : items(shape.mVertices, shape.mNumVertices)) {
    target.positions.push_back(finite_or_zero(vector_of(position) - data.positions[target.positions.size()]));
  }
  for (const aiVector3D& normal : items(data.normals.empty() ? nullptr : shape.mNormals, shape.mNumVertices)) {
    target.normals.push_back(unit_or_zero(vector_of(normal)) - data.normals[target.normals.size()]);
  }
  return target;
}

template <class Visit>
void for_each_array(MeshData& data, const Visit& visit) {
  visit(data.positions);
  visit(data.normals);
  visit(data.uv0);
  visit(data.uv1);
  visit(data.colors);
  visit(data.skin0);
  visit(data.skin1);
}

/// Assimp gives each corner of each face a vertex of its own. This joins equal ones, and drops those not in use.
void weld(MeshData& data) {
  const std::size_t count = data.positions.size();
  std::vector<meshopt_Stream> streams;
  const auto add_stream = [&]<class Value>(const std::vector<Value>& values) {
    if (!values.empty()) {
      streams.push_back({values.data(), sizeof(Value), sizeof(Value)});
    }
  };
  for_each_array(data, add_stream);
  // There can be more morph targets and further sets than streams, so a hash stands for them.
  std::vector<std::uint64_t> others(data.morph_targets.empty() && data.attributes.empty() ? 0 : count);
  const auto mix_in = [&](ByteSpan values) {
    const std::size_t size = values.size() / count;
    for (std::size_t at = 0; at < values.size(); at += sizeof(std::uint32_t)) {
      std::uint64_t& hash = others[at / size];
      hash = std::rotl((hash ^ load<std::uint32_t>(&values[at])) * 0x9e3779b97f4a7c15U, 31);
    }
  };
  for (const MorphTarget& target : data.morph_targets) {
    mix_in(std::as_bytes(std::span{target.positions}));
  }
  for (const auto& [name, attribute] : data.attributes) {
    mix_in(std::as_bytes(std::span{std::get<std::vector<float>>(attribute.values)}));
  }
  add_stream(others);
  std::vector<unsigned> places(count);
  std::vector<std::uint32_t>& indices = data.indices;
  if (data.topology != Topology::triangles) {  // meshoptimizer takes whole triangles
    indices.resize(3 * ((indices.size() + 2) / 3), indices[0]);
  }
  const std::size_t kept = meshopt_generateVertexRemapMulti(places.data(), indices.data(), indices.size(), count,
                                                            streams.data(), streams.size());
  const auto gather = [&]<class Value>(std::vector<Value>& values) {
    if (!values.empty()) {
      const std::size_t width = values.size() / count;
      std::vector<Value> joined(kept * width);
      meshopt_remapVertexBuffer(joined.data(), values.data(), count, width * sizeof(Value), places.data());
      values = std::move(joined);
    }
  };
  for_each_array(data, gather);
  for (auto& [name, attribute] : data.attributes) {
    gather(std::get<std::vector<float>>(attribute.values));
  }
  for (MorphTarget& target : data.morph_targets) {
    gather(target.positions);
    gather(target.normals);
  }
  std::ranges::transform(indices, indices.begin(), [&](std::uint32_t index) { return places[index]; });
}

/// A corner with no normal takes its face's; with none at all, the mesh is shaded flat.
void mend_normals(MeshData& data) {
  if (std::ranges::all_of(data.normals, [](Vec3 normal) { return normal == Vec3{0}; })) {
    data.normals = std::vector<Vec3>{};
    for (MorphTarget& target : data.morph_targets) {
      target.normals = {};
    }
    return;
  }
  for (std::size_t corner = 0; data.topology == Topology::triangles && corner < data.indices.size(); ++corner) {
    if (Vec3& normal = data.normals[data.indices[corner]]; normal == Vec3{0}) {
      const auto at = [&](std::size_t own) { return data.positions[data.indices[corner - (corner % 3) + own]]; };
      normal = unit_or_zero(glm::cross(at(1) - at(0), at(2) - at(0)));
      normal.y += normal == Vec3{0} ? 1 : 0;  // a face with no area
    }
  }
}

struct Result {
  std::vector<MeshData> meshes;
  ConvertedMesh summary;
  bool lost_vertices = false;
};

MeshData vertices_of(const aiMesh& mesh, Format format, ConvertedMesh& summary) {
  // An STL's normals are those of its faces, and often wrong. Without them it has a sixth of the vertices.
  const aiVector3D* normals = format == Format::stl ? nullptr : mesh.mNormals;
  MeshData data{
      .positions = converted<Vec3>(mesh.mVertices, mesh, [](const aiVector3D& p) { return vector_of(p) + 0.F; }),
      .normals = converted<Vec3>(normals, mesh, [](const aiVector3D& n) { return unit_or_zero(vector_of(n)); }),
      .uv0 = converted<Vec2>(mesh.mTextureCoords[mesh.HasTextureCoords(0) ? 0 : 1], mesh, uv_of),
      .uv1 = converted<Vec2>(mesh.mTextureCoords[1], mesh, uv_of),
      .colors = colors_of(mesh, 0)};
  add_further_sets(mesh, data);
  summary.has_colors = !data.colors.empty();
  summary.has_loose_vertices = mesh.HasBones() && add_skin(mesh, data);
  for (const aiAnimMesh* shape : items(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
    data.morph_targets.push_back(target_of(*shape, data));
  }
  return data;
}

Result convert(const aiMesh& mesh, Format format) {
  Result result;
  MeshData vertices = vertices_of(mesh, format, result.summary);
  const std::span<const aiFace> faces = items(mesh.mFaces, mesh.mNumFaces);
  const bool all_finite = std::ranges::all_of(vertices.positions, [](Vec3 point) { return is_finite(point); });
  result.lost_vertices = !all_finite;
  if (vertices.positions.empty()) {
    return result;
  }
  if (faces.empty() && all_finite) {
    vertices.topology = Topology::points;
    mend_normals(result.meshes.emplace_back(std::move(vertices)));
    return result;
  }
  std::array<std::vector<std::uint32_t>, 3> lists;  // in the order of Topology
  lists[0].reserve(3 * faces.size());
  const auto add = [&](std::span<const unsigned> corners) {
    const auto is_sound = [&](unsigned corner) { return all_finite || is_finite(vertices.positions[corner]); };
    if (!corners.empty() && corners.size() <= 3 && std::ranges::all_of(corners, is_sound)) {
      std::ranges::copy(corners, std::back_inserter(lists[3 - corners.size()]));
    }
  };
  for (const aiFace& face : faces) {
    add(items(face.mIndices, face.mNumIndices));
  }
  for (unsigned point = 0; faces.empty() && point < mesh.mNumVertices; ++point) {
    add({&point, 1});
  }
  auto left = std::ranges::count_if(lists, [](const auto& list) { return !list.empty(); });
  const bool is_indexed = format == Format::ply && all_finite && left == 1;
  for (std::size_t topology = 0; topology < lists.size(); ++topology) {
    if (const std::size_t count = lists[topology].size(); count > 0) {
      MeshData& data = result.meshes.emplace_back(--left == 0 ? std::exchange(vertices, {}) : MeshData{vertices});
      data.topology = static_cast<Topology>(topology);
      data.indices = std::move(lists[topology]);
      mend_normals(data);
      if (!is_indexed) {
        weld(data);
        data.indices.resize(count);
      }
    }
  }
  return result;
}

}  // namespace

bool check_faces(const aiScene& scene, Reading& reading) {
  bool has_polygons = false;
  for (const aiMesh* mesh : items(scene.mMeshes, scene.mNumMeshes)) {
    const std::size_t vertices = items(mesh->mVertices, mesh->mNumVertices).size();
    // About what a vertex takes, with a morph target's share.
    reading.spend((vertices * (48 + (std::uint64_t{24} * mesh->mNumAnimMeshes))) +
                  (std::uint64_t{12} * mesh->mNumFaces));
    for (const aiFace& face : items(mesh->mFaces, mesh->mNumFaces)) {
      has_polygons = has_polygons || face.mNumIndices > 3;
      if (face.mNumIndices > AI_MAX_FACE_INDICES) {  // cutting it into triangles costs the square of its corners
        fail(ErrorCode::limit, "a face has {} corners, past the limit of {}", face.mNumIndices, AI_MAX_FACE_INDICES);
      }
      for (const unsigned corner : items(face.mIndices, face.mNumIndices)) {
        if (corner >= vertices) {
          fail(ErrorCode::bad_file, "face {} of the mesh {} uses vertex {}, but there are {}", &face - mesh->mFaces,
               quote(text_of(mesh->mName)), corner, vertices);
        }
      }
    }
  }
  return has_polygons;
}

std::vector<ConvertedMesh> convert_meshes(const aiScene& scene, Reading& reading) {
  std::vector<Result> results(items(scene.mMeshes, scene.mNumMeshes).size());
  parallel_for(reading.jobs(), results.size(), 1 + (results.size() / 256), [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      results[index] = convert(*scene.mMeshes[index], reading.format);
    }
  });
  std::vector<ConvertedMesh> summaries;
  std::uint64_t vertices = 0;
  for (Result& result : results) {
    const std::string name = text_of(scene.mMeshes[summaries.size()]->mName);
    if (result.lost_vertices) {
      reading.warn("skipped the vertices whose positions are not finite, with their faces");
    }
    for (MeshData& data : result.meshes) {
      reading.check_vertices(vertices += data.positions.size());
      result.summary.meshes.push_back(static_cast<Index>(reading.model.meshes.size()));
      reading.model.meshes.push_back({name, std::move(data)});
    }
    summaries.push_back(std::move(result.summary));
  }
  return summaries;
}

}  // namespace myriad::formats::assimp
