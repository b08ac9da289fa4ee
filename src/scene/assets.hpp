#pragma once

#include <memory>
#include <myriad/levels.hpp>
#include <optional>
#include <string>

#include "scene/level_jobs.hpp"
#include "scene/pool.hpp"

namespace myriad::detail {

/// What a model's file says of the whole. The model's assets share it, so that it is saved with any one of them.
struct Attribution {
  std::string model_name;
  std::string copyright;
  Properties properties;
  std::vector<std::string> left_out;
  bool edited = false;  ///< Since the model was added.
};

struct MeshAsset {
  std::string name;
  /// Background jobs share it: copy it before a write unless this is the only owner.
  std::shared_ptr<MeshData> data;
  Bounds bounds;  ///< Always around the vertices; after range updates it may be loose.
  std::uint32_t draw_count = 0;
  std::shared_ptr<const MeshLevels> levels;  ///< Null until they are made, and again once the mesh changes.
  bool levels_cooked = false;
  bool rewritten = false;  ///< By a range update or a draw count, since it was added or replaced. It gets no levels.
  bool replaced = false;   ///< Since it was added: its data, a named attribute or its properties.
  Usage usage;
  std::size_t moved_vertices = 0;  ///< Written since `bounds` was last exact.
  AwaitedLevels awaited_levels;
  Properties properties;
  std::shared_ptr<const Attribution> attribution;  ///< Null for an asset of no model.
};

struct MaterialAsset {
  MaterialDesc desc;
  Usage usage;
  std::shared_ptr<const Attribution> attribution;
};

struct TextureAsset {
  std::string name;
  Image image;
  bool replaced = false;           ///< Since it was added.
  std::vector<std::byte> encoded;  ///< As in ModelData::Texture.
  std::shared_ptr<const Attribution> attribution;
};

struct ShaderAsset {
  ShaderDesc desc;
};

struct LevelGroupAsset {
  LevelGroupDesc desc;
  Usage usage;
};

/// What one node changes about all its parts.
struct Customisation {
  MaterialOverride material;
  std::optional<Bounds> bounds;
};

/// All that decides how a part is batched. Parts that agree share one, so a change to a mesh or a material costs the
/// renderer nothing for each object.
struct AppearanceKey {
  Ref mesh;  ///< This, or `levels`. Any of the three may be stale.
  Ref levels;
  Ref material;
  std::uint32_t customisation = none;
  bool mirrored = false;
  bool translucent = false;  ///< The node's opacity is under 1.
  bool billboard = false;
  bool sprite = false;
  /// Set for a part that its node's skin or morph weights deform: the box, in SceneState::pose_bounds, that holds it in
  /// every pose it may take. A box never changes: the part moves to another.
  std::uint32_t pose_bounds = none;
  float draw_distance = 0;  ///< 0 is no limit.
  bool operator==(const AppearanceKey&) const = default;
};

struct Appearance {
  AppearanceKey key;
  std::uint32_t users = 0;     ///< It is removed with its last user.
  std::uint32_t capacity = 0;  ///< A power of two, at least `users`. It never shrinks.
};

}  // namespace myriad::detail
