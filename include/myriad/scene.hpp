#pragma once

#include <functional>
#include <memory>
#include <myriad/camera.hpp>
#include <myriad/jobs.hpp>
#include <myriad/model.hpp>
#include <myriad/node.hpp>
#include <myriad/query.hpp>
#include <myriad/surroundings.hpp>
#include <myriad/tree.hpp>
#include <span>

namespace myriad {

namespace detail {
struct SceneState;
}

struct SceneOptions {
  UpAxis up = UpAxis::y;  ///< Spawned models are turned and scaled to fit these two.
  double metres_per_unit = 1;
  std::shared_ptr<JobRunner> jobs{};  ///< With none, `default_jobs`.
};

/// A run of the nodes given to a bulk edit: `values[k]` belongs to `nodes[first + k]`, and holds its current value.
template <class Value>
using BulkEdit = std::function<void(std::size_t first, std::span<Value> values)>;

/// Objects, lights and what they are made of. It needs no GPU.
/// One thread at a time may use a scene and its handles; drawing and const calls count as use.
/// A call that raises an error leaves the scene as it was, unless it says otherwise.
class Scene {
 public:
  explicit Scene(SceneOptions options = {});
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  [[nodiscard]] const SceneOptions& options() const;
  [[nodiscard]] DVec3 up() const;

  /// An object, or with no mesh, a group.
  Node add(const NodeDesc& desc = {});
  /// A node with all that it can have, and all below it.
  Node add_tree(const NodeTree& tree, Node parent = {});
  /// A copy of the node and all below it, as the last child of the same parent. It shares meshes and materials, and
  /// has players of its own.
  Node duplicate(Node node);
  /// One node like `desc` for each matrix, which replaces its pose. Shear is kept.
  std::vector<Node> add_copies(const NodeDesc& desc, std::span<const Mat4> parent_from_local);
  std::vector<Node> add_copies(const NodeDesc& desc, std::span<const DMat4> parent_from_local);
  Mesh add_mesh(MeshData data, std::string name = {});
  Material add_material(MaterialDesc desc = {});
  Texture add_texture(Image image, std::string name = {});
  Texture add_texture(TextureData data, std::string name = {});
  Shader add_shader(ShaderDesc desc);
  /// Refuses levels that are out of order.
  LevelGroup add_levels(LevelGroupDesc desc);
  /// Adds the model's meshes, materials and textures, and no nodes.
  Model add_model(ModelData data);
  /// A new node, with a copy of the model's tree below it. Copies share meshes and materials, and each has a
  /// Player.
  Node spawn(Model model, const SpawnDesc& desc = {});

  /// An empty one. Give it to `add` or `spawn`, and to a camera.
  World add_world(WorldDesc desc = {});
  /// So many new worlds, each with a copy of the world's description and nodes, as `duplicate` makes them.
  std::vector<World> copy_world(World world, std::size_t count);

  /// Removes the node and all below it. Their handles go stale; meshes and materials stay. Costs O(removed nodes).
  void remove(Node node);
  /// They may be below each other.
  void remove(std::span<const Node> nodes);
  /// Objects that still use it stop drawing, and are counted as unresolved.
  void remove(Mesh mesh);
  void remove(Material material);
  void remove(LevelGroup levels);
  /// Materials that still use it draw without that map.
  void remove(Texture texture);
  void remove(Shader shader);
  /// Removes the model, what it added, and the copies that were spawned from it.
  void remove(Model model);
  /// With its nodes.
  void remove(World world);
  /// Removes everything, and gives the memory back.
  void clear();

  // Bulk calls, on all cores. Arrays are as long as `nodes`, and no node is in `nodes` twice.
  void set_positions(std::span<const Node> nodes, std::span<const DVec3> positions);
  void set_positions(std::span<const Node> nodes, std::span<const Vec3> positions);
  void set_poses(std::span<const Node> nodes, std::span<const DVec3> positions, std::span<const Quat> rotations);
  void set_poses(std::span<const Node> nodes, std::span<const Vec3> positions, std::span<const Quat> rotations);
  void set_colors(std::span<const Node> nodes, std::span<const Color> colors);
  void set_customs(std::span<const Node> nodes, std::span<const Vec4> values);
  // These fill your array. After an error, part of it may be filled.
  void get_positions(std::span<const Node> nodes, std::span<DVec3> positions) const;
  void get_poses(std::span<const Node> nodes, std::span<Pose> poses) const;
  void get_colors(std::span<const Node> nodes, std::span<Color> colors) const;
  void get_customs(std::span<const Node> nodes, std::span<Vec4> values) const;
  /// Calls `edit` on runs of `nodes`, on all cores at once; it must not use the scene or its handles. If it throws, or
  /// a node is stale or a value not finite, the error is raised here, and other runs may have been applied.
  void edit_positions(std::span<const Node> nodes, const BulkEdit<DVec3>& edit);
  void edit_poses(std::span<const Node> nodes, const BulkEdit<Pose>& edit);

  /// The radiance of a uniform surround: a white matte surface reflects this much. The default is a grey of 0.2.
  [[nodiscard]] Color ambient() const;
  void set_ambient(Color radiance);
  [[nodiscard]] std::optional<Environment> environment() const;
  /// A new panorama is filtered on the GPU in the next frame; intensity and rotation are free to change.
  void set_environment(std::optional<Environment> environment);
  /// What shows behind the objects. With none, or an EnvironmentSky and no environment, the view's background colour.
  [[nodiscard]] std::optional<Sky> sky() const;
  void set_sky(std::optional<Sky> sky);
  [[nodiscard]] std::optional<Fog> fog() const;
  void set_fog(std::optional<Fog> fog);

  /// Moves `time` and `real_time`, and all that plays on them. Time moves only when told to.
  void advance(double seconds);
  /// The scene's clock, in seconds: for animation, sprite clips, particles and materials' shaders.
  [[nodiscard]] double time() const;
  /// How fast it runs; 0 or more.
  [[nodiscard]] double time_scale() const;
  void set_time_scale(double scale);
  [[nodiscard]] bool paused() const;
  void set_paused(bool paused);
  /// The clock of sprite sheets, which is never paused or scaled.
  [[nodiscard]] double real_time() const;
  void set_real_time(double seconds);

  /// Whether this scene made the handle, be it alive or not.
  [[nodiscard]] bool owns(const Handle& handle) const;
  [[nodiscard]] std::size_t node_count() const;
  /// In the order of their ids.
  [[nodiscard]] std::vector<Node> nodes() const;
  [[nodiscard]] std::vector<Node> roots() const;
  [[nodiscard]] std::vector<Mesh> meshes() const;
  [[nodiscard]] std::vector<Material> materials() const;
  [[nodiscard]] std::vector<Texture> textures() const;
  [[nodiscard]] std::vector<Model> models() const;
  [[nodiscard]] std::vector<World> worlds() const;
  /// Of the models that its assets came from, each once: for your credits. Costs O(assets).
  [[nodiscard]] std::vector<std::string> copyrights() const;
  /// The nodes that have a light, in the order of their ids. Costs O(lights).
  [[nodiscard]] std::vector<Node> lights() const;
  /// A camera on each node that has a lens.
  [[nodiscard]] std::vector<Camera> cameras() const;
  /// The node of that name with the lowest id, or an empty handle. Costs O(nodes).
  [[nodiscard]] Node find(std::string_view name) const;
  /// The nodes that have this property, or have it with this value, in the order of their ids. Costs O(nodes).
  [[nodiscard]] std::vector<Node> find_by_property(std::string_view key) const;
  [[nodiscard]] std::vector<Node> find_by_property(std::string_view key, const PropertyValue& value) const;
  /// The node with this `Node::id`, or an empty handle.
  [[nodiscard]] Node node_with_id(std::uint32_t id) const;
  /// Around all visible objects of all worlds, as they are posed now. Costs O(nodes).
  [[nodiscard]] Bounds bounds() const;

  // Queries. The first builds a hierarchy over the objects, which then follows edits.
  /// The nearest triangle along the ray, at full detail. Lines and points are not hit.
  [[nodiscard]] std::optional<RayHit> cast_ray(const Ray& ray, const RayOptions& options = {}) const;
  /// The objects whose world bounds touch the volume, in the order of their ids.
  [[nodiscard]] std::vector<Node> query(const Bounds& box, const QueryFilter& filter = {}) const;
  [[nodiscard]] std::vector<Node> query(const Frustum& frustum, const QueryFilter& filter = {}) const;

 private:
  friend struct detail::Access;
  std::unique_ptr<detail::SceneState> state_;
};

}  // namespace myriad
