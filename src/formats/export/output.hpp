#pragma once

#include <cmath>
#include <myriad/jobs.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/export/extension.hpp"
#include "formats/gltf/accessor.hpp"
#include "formats/gltf/keys.hpp"

namespace myriad::formats::saved {

using Index = ModelData::Index;
using Tree = nlohmann::json;

/// A .glb in the making.
class Output {
 public:
  enum class Use : std::uint16_t { other = 0, vertices = 34962, indices = 34963 };

  Tree root = Tree::object();

  /// Appends to one of the root's lists, and returns the entry's index.
  std::size_t add(const char* list, Tree entry);
  /// The same, but an equal entry is shared.
  std::size_t share(const char* list, const Tree& entry);
  /// The object's entry for an extension, which is then listed as used.
  Tree& extension(Tree& object, std::string_view name);
  /// An entry of `textures`, which equal ones share.
  [[nodiscard]] std::size_t share_texture(std::size_t image, std::size_t sampler);
  /// Gives the object our own extension, unless `value` is empty.
  void extend(Tree& object, Tree value);

  [[nodiscard]] std::size_t add_view(ByteSpan bytes, Use use = Use::other);
  // These return an accessor's index.
  [[nodiscard]] std::size_t add_accessor(ByteSpan bytes, std::size_t count, std::string_view type,
                                         gltf::Component component, Use use);
  [[nodiscard]] std::size_t add_indices(std::span<const std::uint32_t> indices);
  template <class Value>
  [[nodiscard]] std::size_t add_floats(const std::vector<Value>& values, Use use = Use::other) {
    return add_accessor(std::as_bytes(std::span{values}), values.size(), accessor_type<Value>, gltf::Component::f32,
                        use);
  }
  void set_range(std::size_t accessor, Tree min, Tree max);

  [[nodiscard]] Bytes finish();

 private:
  Bytes binary_;
  std::set<std::string_view> extensions_;
  std::map<std::pair<std::string_view, Tree>, std::size_t> shared_;
};

/// Sets "name", unless it is empty.
void set_name(Tree& object, const std::string& name);
/// Sets "extras", unless there are no properties.
void set_extras(Tree& object, const Properties& properties);
/// If one of the properties has this key and stands for another object's extras, it moves there.
void move_extras(Properties& properties, std::string_view key, Tree& object);

template <class Value>
[[nodiscard]] Tree encoded(const Value& value) {
  if constexpr (std::is_enum_v<Value>) {
    return names_of(value).at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_floating_point_v<Value>) {
    return std::isfinite(value) ? Tree(value) : Tree(infinity_word);
  } else if constexpr (std::is_integral_v<Value>) {
    return value;
  } else {
    return std::bit_cast<Numbers<Value>>(value);
  }
}

/// The fields in which `record` is not `base`, as an object.
template <class Record>
[[nodiscard]] Tree differences(const Record& record, const Record& base = {}) {
  Tree fields = Tree::object();
  for_each_field<Record>([&](const char* name, auto field) {
    if (record.*field != base.*field) {
      fields[name] = encoded(record.*field);
    }
  });
  return fields;
}

[[nodiscard]] inline Tree rgb(const Color& color) { return {color.r, color.g, color.b}; }

/// Writes each mesh's arrays once, and a glTF mesh for each distinct list of parts.
class MeshWriter {
 public:
  struct Written {
    std::optional<std::size_t> mesh{};  ///< None, if the parts have no vertices.
    std::size_t targets = 0;
    bool skinned = false;
    bool is_complete = true;  ///< Whether a reader gets the same parts from its primitives alone.
  };

  MeshWriter(const ModelData& model, Output& output);
  [[nodiscard]] const Written& write(const std::vector<ModelData::Part>& parts);
  /// Writes the meshes that no node shows, and returns the extension's list of all.
  [[nodiscard]] Tree finish();

 private:
  [[nodiscard]] Tree primitive_of(Index mesh, std::size_t targets);
  void write_extras(std::size_t written, std::span<const Index> meshes, std::size_t targets);

  const ModelData& model_;
  Output& output_;
  std::vector<Tree> primitives_;  // for each mesh, with no material; null if it has no vertices
  Tree entries_ = Tree::array();
  std::map<std::vector<std::array<std::optional<Index>, 4>>, Written> written_;
};

/// Adds them to a primitive's `attributes`, which has all the others. Returns the extension's list of them.
[[nodiscard]] Tree write_named_attributes(const MeshData& mesh, Output& output, Tree& attributes);

/// Encodes the textures that have no bytes of their own, or have been changed.
void write_images(const ModelData& model, JobRunner& jobs, Output& output);

/// After `write_images`. The first entries of `textures` stand for the images, in their order.
void write_materials(const ModelData& model, Output& output);

/// With cameras, lights, meshes and scenes. `ours` is the root's extension.
void write_nodes(const ModelData& model, Output& output, Tree& ours);

/// With the last row that glTF demands, where arithmetic has left it a little off.
template <class Matrix>
[[nodiscard]] Matrix strictly_affine(Matrix matrix) {
  for (int column = 0; column < 4; ++column) {
    matrix[column].w = column == 3 ? 1 : 0;
  }
  return matrix;
}

}  // namespace myriad::formats::saved
