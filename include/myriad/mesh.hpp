#pragma once

#include <myriad/handle.hpp>
#include <myriad/mesh_data.hpp>
#include <myriad/properties.hpp>
#include <optional>
#include <span>
#include <string>

namespace myriad {

/// New values for a range of vertices. An empty span leaves its attribute alone; the mesh must have the others.
struct VertexUpdate {
  std::size_t first = 0;
  std::span<const Vec3> positions{};
  std::span<const Vec3> normals{};
  std::span<const Vec4> tangents{};
  std::span<const Vec2> uv0{};
  std::span<const Vec2> uv1{};
  std::span<const Color> colors{};
  std::span<const Vec4> custom0{};
  std::span<const Vec4> custom1{};
};

/// Geometry in a scene, shared by any number of objects.
class Mesh : public Handle {
 public:
  [[nodiscard]] bool alive() const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Properties properties() const;
  void set_properties(Properties properties) const;
  /// A null value if it has none of that name.
  [[nodiscard]] PropertyValue property(std::string_view key) const;
  void set_property(std::string key, PropertyValue value) const;
  /// Valid until the mesh is next changed or removed.
  [[nodiscard]] const MeshData& data() const;
  /// Around the vertices, in the mesh's own space.
  [[nodiscard]] Bounds bounds() const;
  [[nodiscard]] Usage usage() const;
  /// Around all its users, in world space. Costs O(nodes in the scene).
  [[nodiscard]] Bounds users_bounds() const;

  /// Replaces all its data: counts, attributes and topology may differ. Its name and its properties stay.
  void set(MeshData data) const;
  /// Adds or replaces one of `MeshData::attributes`, or with none, removes it. Its detail levels stay.
  void set_attribute(const std::string& name, std::optional<Attribute> attribute) const;
  /// Rewrites a range, and uploads only that. Bounds follow. A mesh that is rewritten has no automatic levels.
  void update_vertices(const VertexUpdate& update) const;
  void update_indices(std::size_t first, std::span<const std::uint32_t> indices) const;
  /// Draws only the first `count` indices (vertices, if it has none), for a mesh that is filled bit by bit.
  void set_draw_count(std::size_t count) const;
  [[nodiscard]] std::size_t draw_count() const;

  /// Frees the scene's copy of the data, after the frame, capture or `prepare` from which on every renderer of the
  /// scene has the mesh and its detail levels. What then needs the data raises an error: `data`, edits, rays, saving,
  /// and a renderer that lacks the mesh. `set` gives it a copy again, which stays. So does that of a mesh that can
  /// deform.
  void release_after_upload() const;
  /// False once it has been released.
  [[nodiscard]] bool has_data() const;
};

}  // namespace myriad
