#pragma once

#include <memory>
#include <myriad/levels.hpp>
#include <myriad/texture.hpp>
#include <optional>
#include <span>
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
  /// Once `released`, it has only the topology, and the two corners of the bounds as positions.
  std::shared_ptr<MeshData> data;
  Bounds bounds;  ///< Always around the vertices; after range updates it may be loose.
  std::uint32_t draw_count = 0;
  std::shared_ptr<const MeshLevels> levels;  ///< Null until they are made, and again once the mesh changes.
  bool levels_cooked = false;
  bool rewritten = false;  ///< By a range update or a draw count, since it was added or replaced. It gets no levels.
  bool replaced = false;   ///< Since it was added: its data, a named attribute or its properties.
  bool to_release = false;
  bool released = false;
  bool was_closed = false;  ///< When it was released.
  Usage usage;
  std::size_t moved_vertices = 0;  ///< Written since `bounds` was last exact.
  AwaitedLevels awaited_levels;
  Properties properties;
  std::shared_ptr<const Attribution> attribution;  ///< Null for an asset of no model.

  /// Raises an error if it was released.
  [[nodiscard]] const MeshData& whole_data() const;
};

struct MaterialAsset {
  MaterialDesc desc;
  Usage usage;
  std::shared_ptr<const Attribution> attribution;
};

/// All of a texture but its pixels.
struct TextureShape {
  TextureFormat format = TextureFormat::rgba8;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t levels = 1;
  auto operator<=>(const TextureShape&) const = default;

  [[nodiscard]] Size size() const { return {width, height}; }
};

struct TextureAsset {
  std::string name;
  TextureShape shape;
  Image image;  ///< This or `levels`, as it was given; neither once it is released.
  std::vector<std::vector<std::byte>> levels;
  bool replaced = false;  ///< Since it was added.
  bool to_release = false;
  std::vector<std::byte> encoded;  ///< As in ModelData::Texture.
  std::shared_ptr<const Attribution> attribution;

  [[nodiscard]] bool released() const { return image.empty() && levels.empty(); }
  /// Raises an error if it was released.
  [[nodiscard]] std::span<const std::byte> level(std::uint32_t index) const;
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
