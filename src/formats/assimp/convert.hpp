#pragma once

#include <assimp/scene.h>
#include <fmt/format.h>

#include "formats/assimp/reading.hpp"
#include "formats/json.hpp"

// The steps from Assimp's scene to `Reading::model`, in their order.
namespace myriad::formats::assimp {

using Index = ModelData::Index;

/// Refuses a face with a vertex that does not exist. Returns whether any has more than three corners.
[[nodiscard]] bool check_faces(const aiScene& scene, Reading& reading);

/// What became of one of Assimp's meshes.
struct ConvertedMesh {
  std::vector<Index> meshes{};  ///< One for each topology that it has.
  bool has_colors = false;
  bool has_loose_vertices = false;  ///< That no bone moves. They follow one more joint, after its bones.
};
[[nodiscard]] std::vector<ConvertedMesh> convert_meshes(const aiScene& scene, Reading& reading);

/// With their textures. Returns the material of each of Assimp's meshes.
[[nodiscard]] std::vector<Index> convert_materials(const aiScene& scene, std::span<const ConvertedMesh> meshes,
                                                   Reading& reading);

/// With their skins, lights, cameras and clips, and the file's axes and unit. `turn` goes before the root's pose.
void convert_nodes(const aiScene& scene, std::span<const ConvertedMesh> meshes, std::span<const Index> materials,
                   const DMat4& turn, Reading& reading);

/// A COLLADA file's copyright and properties.
void convert_metadata(const aiScene& scene, Reading& reading);
/// Without those that Assimp or the format adds. `metadata` may be null.
[[nodiscard]] Properties properties_of(const aiMetadata* metadata, Reading& reading);

/// The decimal that a file had before Assimp made a float of it: 2.54, and not 2.5399999618.
[[nodiscard]] inline double as_typed(float value) { return number_of(fmt::to_string(value)); }

/// One of Assimp's arrays, which may be null whatever its count.
template <class Item>
[[nodiscard]] std::span<const Item> items(const Item* first, unsigned count) {
  return {first, first != nullptr ? count : 0};
}

[[nodiscard]] inline std::string_view view_of(const aiString& text) { return {text.data, text.length}; }
[[nodiscard]] inline std::string text_of(const aiString& text) { return as_utf8(view_of(text)); }
[[nodiscard]] inline Vec3 vector_of(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

/// From 0 to 1; `fallback` for a NaN.
[[nodiscard]] inline float share_of(float value, float fallback = 0) {
  return std::isnan(value) ? fallback : std::min(std::max(value, 0.F), 1.F);
}

}  // namespace myriad::formats::assimp
