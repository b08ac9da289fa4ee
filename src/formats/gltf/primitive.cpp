#include "formats/gltf/primitive.hpp"

#include <algorithm>
#include <limits>

#include "formats/gltf/compression.hpp"
#include "geometry/mesh_access.hpp"

namespace myriad::formats::gltf {
namespace {

constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();

Topology topology_of(Mode mode) {
  if (mode == Mode::points) {
    return Topology::points;
  }
  return mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

/// A strip, fan or loop of `count` corners as a list. With no `indices`, corners are vertices.
Indices as_list(Mode mode, const Indices& indices, std::size_t count) {
  Indices list;
  const std::size_t corners = geometry::corners_of(topology_of(mode));
  list.reserve(count * corners);
  const auto add = [&](std::initializer_list<std::size_t> shape) {
    for (const std::size_t corner : shape) {
      list.push_back(indices.empty() ? static_cast<std::uint32_t>(corner) : indices[corner]);
    }
  };
  for (std::size_t first = 0; first + corners <= count; ++first) {
    if (mode == Mode::triangle_strip) {
      add({first, first + 1 + (first % 2), first + 2 - (first % 2)});
    } else if (mode == Mode::triangle_fan) {
      add({first + 1, first + 2, 0});
    } else {
      add({first, first + 1});
    }
  }
  if (mode == Mode::line_loop) {
    add({count - 1, 0});
  }
  return list;
}

}  // namespace

Mode mode_of(Json primitive) {
  const Json code = primitive["mode"];
  const Mode mode =
      code ? static_cast<Mode>(code.integer(0, static_cast<std::uint64_t>(Mode::triangle_fan))) : Mode::triangles;
  return mode == Mode::triangle_strip && primitive.extension(draco_extension) ? Mode::triangles : mode;
}

Indices read_indices(Document& document, Json json, std::size_t vertex_count) {
  const Accessor& accessor = document.accessor(json);
  accessor.expect(json, {"SCALAR"}, encoding::index);
  document.spend(json, std::uint64_t{accessor.count} * sizeof(std::uint32_t));
  Indices indices = accessor.read_indices();
  const auto stray = std::ranges::find_if(indices, [&](std::uint32_t index) { return index >= vertex_count; });
  if (stray != indices.end()) {
    json.fail("element {} of accessors[{}] is {}, past the primitive's {} vertices", stray - indices.begin(),
              json.integer(), *stray, vertex_count);
  }
  return indices;
}

const Accessor& vertex_accessor(Document& document, Json attribute, std::size_t vertex_count) {
  const Accessor& accessor = document.accessor(attribute);
  if (accessor.count != vertex_count) {
    attribute.fail("accessors[{}] has {} elements, but POSITION has {}", attribute.integer(), accessor.count,
                   vertex_count);
  }
  return accessor;
}

UvSources uv_sources_of(const Document& document, Json primitive, std::span<const UvSources> all) {
  return primitive["material"] ? all[primitive["material"].index_in(document["materials"])] : usual_uv_sources;
}

MeshKey key_of(Json primitive, UvSources uv_sources) {
  const auto id = [](Json accessor) { return accessor.integer_or(std::numeric_limits<std::uint64_t>::max()); };
  const Json attributes = primitive["attributes"].required();
  MeshKey key{id(attributes["POSITION"]),
              id(attributes["NORMAL"]),
              id(attributes["TANGENT"]),
              id(attributes[uv_name(uv_sources[0])]),
              id(attributes[uv_name(uv_sources[1])]),
              id(attributes["COLOR_0"]),
              id(primitive["indices"]),
              id(primitive.extension(draco_extension)["bufferView"]),
              static_cast<std::uint64_t>(mode_of(primitive)),
              primitive["targets"].size()};
  for (const Json target : primitive["targets"].items()) {
    key.insert(key.end(), {id(target["POSITION"]), id(target["NORMAL"]), id(target["TANGENT"])});
  }
  for (const SkinSet& set : skin_sets(attributes)) {
    key.insert(key.end(), {id(set.joints), id(set.weights)});
  }
  return key;
}

PrimitiveReader::PrimitiveReader(Document& document)
    : document_{document}, quantized_{document.uses("KHR_mesh_quantization")} {}

std::optional<MeshData> PrimitiveReader::read(Json json, UvSources uv_sources) {
  const Json attributes = json["attributes"].required();
  if (!attributes["POSITION"]) {
    document_.warn(json, "skipped, as it has no POSITION");
    return {};
  }
  const std::size_t vertex_count = document_.accessor(attributes["POSITION"]).count;
  document_.expect_vertices(attributes["POSITION"], vertex_count);
  const Mode mode = mode_of(json);
  MeshData data{.topology = topology_of(mode)};
  Indices& indices = data.indices;
  if (const Json use = indices_of(document_, json)) {
    indices = read_indices(document_, use, vertex_count);
  }

  const std::size_t count = indices.empty() ? vertex_count : indices.size();
  const std::size_t corners = geometry::corners_of(data.topology);
  if (count < corners) {
    document_.warn(json, "skipped, as it has too few vertices to draw");
    return {};
  }
  const bool is_list = mode == Mode::points || mode == Mode::lines || mode == Mode::triangles;
  if (!is_list) {
    document_.spend(json, std::uint64_t{count} * corners * sizeof(std::uint32_t));
    indices = as_list(mode, indices, count);
  } else if (count % corners != 0) {
    document_.warn(json, "its last line or triangle is incomplete, and was dropped");
    document_.spend(json, count * sizeof(std::uint32_t));
    for (std::size_t vertex = indices.size(); vertex < count; ++vertex) {
      indices.push_back(static_cast<std::uint32_t>(vertex));
    }
    indices.resize(count - (count % corners));
  }
  const Vertices vertices{vertex_count, picker_.pick(indices, vertex_count)};
  read_attributes(attributes, uv_sources, vertices, data);
  read_named_attributes(attributes, uv_sources, vertices, data);
  read_skin(attributes, vertices, data);
  read_targets(json["targets"], vertices, data);
  return data;
}

Indices VertexPicker::pick(std::span<std::uint32_t> indices, std::size_t count) {
  if (!indices.empty() && new_numbers_.size() < count) {
    new_numbers_.resize(count, unused);
  }
  Indices picked;
  for (const std::uint32_t index : indices) {
    if (std::exchange(new_numbers_[index], 0) == unused) {
      picked.push_back(index);
    }
  }
  const bool uses_all = picked.size() == count;
  if (!uses_all) {
    std::ranges::sort(picked);
    for (std::uint32_t number = 0; number < picked.size(); ++number) {
      new_numbers_[picked[number]] = number;
    }
    for (std::uint32_t& index : indices) {
      index = new_numbers_[index];
    }
  }
  for (const std::uint32_t index : picked) {
    new_numbers_[index] = unused;
  }
  return uses_all ? Indices{} : std::move(picked);
}

const Accessor& PrimitiveReader::checked(Json use, std::initializer_list<std::string_view> types, Encodings encodings,
                                         const Vertices& vertices, std::size_t value_size) {
  document_.accessor(use).expect(use, types, encodings);
  const Accessor& accessor = vertex_accessor(document_, use, vertices.count);
  document_.spend(use, std::uint64_t{vertices.picked.empty() ? vertices.count : vertices.picked.size()} * value_size);
  return accessor;
}

void PrimitiveReader::read_attributes(Json attributes, UvSources uv_sources, const Vertices& vertices, MeshData& data) {
  // Each of these returns whether all its numbers were finite.
  const auto read = [&]<class Value>(std::vector<Value>& values, Json json,
                                     std::initializer_list<std::string_view> types, Encodings encodings) {
    bool finite = true;
    if (json) {
      values = checked(json, types, encoding::float32 | encodings, vertices, sizeof(Value))
                   .template read<Value>(vertices.picked, finite);
    }
    return finite;
  };
  const auto read_or_drop = [&](auto& values, std::string_view name, std::initializer_list<std::string_view> types,
                                Encodings encodings) {
    if (!read(values, attributes[name], types, encodings)) {
      document_.warn(attributes[name], "skipped, as it holds numbers that are not finite");
      values = {};
    }
  };

  using namespace encoding;
  const Encodings places = quantized_ ? int8 | uint8 | int16 | uint16 | snorm | unorm : 0;
  const Encodings directions = quantized_ ? snorm : 0;
  data.positions = read_finite<Vec3>(attributes["POSITION"], "VEC3", float32 | places, vertices);
  read_or_drop(data.normals, "NORMAL", {"VEC3"}, directions);
  if (!data.normals.empty()) {
    read_or_drop(data.tangents, "TANGENT", {"VEC4"}, directions);
  }
  read_or_drop(data.colors, "COLOR_0", {"VEC3", "VEC4"}, unorm);
  for (const auto& [values, set] : {std::pair{&data.uv0, uv_sources[0]}, std::pair{&data.uv1, uv_sources[1]}}) {
    const std::string name = uv_name(set);
    if (!read(*values, attributes[name], {"VEC2"}, unorm | places)) {
      document_.warn(attributes[name], "holds numbers that are not finite, which were read as 0");
    }
  }
}

}  // namespace myriad::formats::gltf
