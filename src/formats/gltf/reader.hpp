#pragma once

#include <limits>

#include "formats/gltf/document.hpp"

namespace myriad::formats::gltf {

[[nodiscard]] bool is_known_extension(std::string_view name);
/// The extensions in a list such as `extensionsRequired` that the reader lacks, joined for a message.
[[nodiscard]] std::string lacking_extensions(Json list);

/// A .gltf or a .glb. `name` starts each error.
[[nodiscard]] ModelData read(ByteSpan bytes, const std::string& name, const Resolver& resolve,
                             const ReadOptions& options);

/// The paths that `read_model` will ask a resolver for, so that they can be fetched side by side beforehand.
[[nodiscard]] std::vector<std::string> named_files(ByteSpan bytes, const ReadOptions& options = {});

// The steps of `read`, in its order. Entries keep their indices from the file, but for meshes and textures.

/// Refuses a file that requires an extension which the reader lacks, and warns of those that it only uses.
void check_extensions(Document& document);

/// The n of the TEXCOORD_n attributes that become a mesh's `uv0` and `uv1`.
using UvSources = std::array<std::uint64_t, 2>;
inline constexpr UvSources usual_uv_sources{0, 1};

struct MaterialNeeds {
  std::vector<UvSources> uv_sources;  ///< For each material.
  std::vector<Json> textures;         ///< The file's entry for each of the model's textures.
};
[[nodiscard]] MaterialNeeds read_materials(Document& document, ModelData& model);

void read_variant_names(Document& document, ModelData& model);

/// What one of the file's meshes gives a node.
struct FileMesh {
  std::vector<ModelData::Part> parts;
  std::size_t joint_count = 0;  ///< That a skin must have.
  std::size_t target_count = 0;
  std::vector<float> weights;
};
/// `duplicates` gets the meshes that differ from an earlier one only in their properties or named attributes.
[[nodiscard]] std::vector<FileMesh> read_meshes(Document& document, std::span<const UvSources> uv_sources,
                                                ModelData& model, std::vector<ModelData::Index>& duplicates);
/// A mesh's or a node's `weights`. Nothing, if there are none or no targets.
[[nodiscard]] std::vector<float> read_morph_weights(Json weights, std::size_t target_count);

void read_skins(Document& document, ModelData& model);

void read_nodes_and_scenes(Document& document, std::span<const FileMesh> meshes, ModelData& model);

void read_clips(Document& document, std::span<const FileMesh> meshes, ModelData& model);

void keep_far_poses_exact(const Document& document, ModelData& model);

/// Turns MSFT_lod, and siblings named `*_LOD0`, `*_LOD1` and so on, into level groups on the finest node.
void read_level_groups(Document& document, ModelData& model);

/// Scene documents name a file's meshes by index, and in version 1 that index does not count duplicates.
void move_duplicates_last(std::span<const ModelData::Index> duplicates, ModelData& model);

/// The entry of the file's lights that a node has.
[[nodiscard]] Json light_of(const Document& document, Json node);
[[nodiscard]] DMat4 matrix_of(DVec3 position, Quat rotation, Vec3 scale);
// These raise their errors at `source`.
[[nodiscard]] Quat unit_rotation(glm::dvec4 xyzw, Json source);
[[nodiscard]] DMat4 affine_matrix(const std::array<double, 16>& columns, Json source);

inline constexpr double unbounded = std::numeric_limits<float>::max();

/// A factor from 0 to `most`. Exporters stray a little outside, so it is clamped, with a warning, and not refused.
[[nodiscard]] float read_factor(Document& document, Json factor, double fallback, double most);
/// Three or four such factors. Alpha goes up to 1.
[[nodiscard]] Color read_color(Document& document, Json color, std::size_t channels, Color fallback,
                               double most = unbounded);

}  // namespace myriad::formats::gltf
