#pragma once

#include <functional>
#include <myriad/animation.hpp>
#include <myriad/lens.hpp>
#include <myriad/levels.hpp>
#include <myriad/light.hpp>
#include <myriad/motion.hpp>
#include <myriad/particles.hpp>
#include <myriad/properties.hpp>
#include <myriad/sprites.hpp>
#include <myriad/world.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace myriad {

inline constexpr Vec4 default_custom{0, 1, 0, 0};
inline constexpr std::uint32_t default_layer = 1;

/// One thing that a node draws: a mesh or a group of levels. With no material it is matte white.
struct Part {
  Mesh mesh{};
  Material material{};
  LevelGroup levels{};
  bool operator==(const Part&) const = default;
};

/// How far a setter reaches.
enum class Reach : std::uint8_t { node, subtree };

/// What stays the same when a node changes parent.
enum class Keep : std::uint8_t { local_pose, world_pose };

struct NodeTree;

/// An object, a group, or the holder of a light or a camera. Every change shows in the next frame.
/// Setters refuse values that are not finite.
class Node : public Handle {
 public:
  [[nodiscard]] bool alive() const;
  /// What a capture's id channel shows. Never 0, and reused after the node is removed.
  [[nodiscard]] std::uint32_t id() const;
  [[nodiscard]] std::string name() const;
  void set_name(std::string name) const;
  /// Your own values, or those that its file gave it. Nothing draws them.
  [[nodiscard]] Properties properties() const;
  void set_properties(Properties properties) const;
  /// A null value if it has none of that name.
  [[nodiscard]] PropertyValue property(std::string_view key) const;
  void set_property(std::string key, PropertyValue value) const;
  /// All that it has but its children and its player. What a spin or keyframes replace is given as it was before.
  [[nodiscard]] NodeTree components() const;

  // The pose, relative to the parent.
  [[nodiscard]] DVec3 position() const;
  [[nodiscard]] Quat rotation() const;
  [[nodiscard]] Vec3 euler() const;
  [[nodiscard]] Vec3 scale() const;
  [[nodiscard]] DMat4 parent_from_local() const;
  void set_position(double x, double y, double z) const;
  void set_position(DVec3 position) const { set_position(position.x, position.y, position.z); }
  /// Normalises it.
  void set_rotation(Quat rotation) const;
  void set_euler(Vec3 radians) const;
  /// A negative scale mirrors. A node scaled to 0 on two or more axes draws nothing.
  void set_scale(Vec3 scale) const;
  /// Sets `parent_from_local` to any affine matrix. Shear is kept, until the next `set_scale`.
  void set_matrix(const DMat4& parent_from_local) const;
  /// Moves along the parent's axes.
  void translate(DVec3 offset) const;
  /// Turns about the node's own axes.
  void rotate(Quat turn) const;
  void rotate_x(float radians) const;
  void rotate_y(float radians) const;
  void rotate_z(float radians) const;
  /// Points the node's -Z at a point in the world. `up` is the scene's, unless given.
  void look_at(DVec3 target, std::optional<DVec3> up = {}) const;
  /// On by default. Off, its rotation is in the world's axes: its parent still carries its position, and the lengths of
  /// the parent's axes multiply its scale.
  [[nodiscard]] bool inherits_rotation() const;
  void set_inherits_rotation(bool inherits) const;
  /// Setting either starts it afresh. With none, the node stays as it is now.
  [[nodiscard]] std::optional<Spin> spin() const;
  void set_spin(std::optional<Spin> spin) const;
  [[nodiscard]] std::optional<Keyframes> keyframes() const;
  void set_keyframes(std::optional<Keyframes> tracks) const;

  [[nodiscard]] DVec3 world_position() const;
  [[nodiscard]] Quat world_rotation() const;
  [[nodiscard]] DMat4 world_from_local() const;
  /// Under a FixedStep, the pose between the last two steps that a frame shows. Otherwise `world_from_local`.
  [[nodiscard]] DMat4 drawn_world_from_local() const;
  /// Under a FixedStep, this node and all below it jump to where this step leaves them, and do not glide.
  void teleport() const;
  /// Around the parts of this node and all below it as they are posed now, hidden ones too.
  [[nodiscard]] Bounds world_bounds() const;

  /// Empty for a root.
  [[nodiscard]] Node parent() const;
  /// An empty `parent` makes it a root. Refuses to make a node its own ancestor.
  void set_parent(Node parent, Keep keep = Keep::local_pose) const;
  /// Empty if it shows in all. A node whose parent is in a world is in that one, and joins it with `set_parent`.
  [[nodiscard]] World world() const;
  /// For this node and all below it.
  void set_world(World world) const;
  /// In the order in which they became children.
  [[nodiscard]] std::vector<Node> children() const;
  /// Visits this node and all below it, parents first. `visit` may edit the scene: nodes that it removes are skipped,
  /// and nodes that it adds are not visited.
  void traverse(const std::function<void(Node)>& visit) const;
  /// The first of that name in `traverse`'s order, or an empty handle.
  [[nodiscard]] Node find(std::string_view name) const;

  [[nodiscard]] std::vector<Part> parts() const;
  void set_parts(const std::vector<Part>& parts) const;
  void add_part(const Part& part) const;
  /// The first part's, or an empty handle.
  [[nodiscard]] Mesh mesh() const;
  [[nodiscard]] Material material() const;
  [[nodiscard]] LevelGroup levels() const;
  /// Changes the first part, or adds one, and keeps its material.
  void set_mesh(Mesh mesh) const;
  void set_levels(LevelGroup levels) const;
  /// Changes every part.
  void set_material(Material material, Reach reach = Reach::node) const;
  [[nodiscard]] MaterialOverride material_override() const;
  /// Changes how this object uses its materials, and no other object. An empty override undoes it.
  void set_material_override(const MaterialOverride& changes, Reach reach = Reach::node) const;

  /// The node's own setting. A hidden node hides all below it, lights too.
  [[nodiscard]] bool visible() const;
  [[nodiscard]] bool visible_in_world() const;
  void set_visible(bool visible) const;
  /// A view draws the node if their masks share a bit.
  [[nodiscard]] std::uint32_t layers() const;
  void set_layers(std::uint32_t mask, Reach reach = Reach::node) const;
  /// Your own number, which a capture's label channel shows.
  [[nodiscard]] std::uint32_t label() const;
  void set_label(std::uint32_t label, Reach reach = Reach::node) const;
  /// Multiplies the base colour. Its alpha is the opacity; under 1, the object is blended.
  [[nodiscard]] Color color() const;
  void set_color(Color color, Reach reach = Reach::node) const;
  [[nodiscard]] float opacity() const;
  void set_opacity(float opacity, Reach reach = Reach::node) const;

  /// Four numbers for its materials' shaders, or for `MaterialDesc::object_effects`. They never split a batch.
  [[nodiscard]] Vec4 custom() const;
  void set_custom(Vec4 values, Reach reach = Reach::node) const;
  /// A billboard's +Z faces the camera and its +Y is the picture's up. It keeps its position and its scale.
  [[nodiscard]] bool billboard() const;
  void set_billboard(bool billboard, Reach reach = Reach::node) const;

  /// Of a node that `Scene::spawn` returned, or that was given one. For any other, an empty handle.
  [[nodiscard]] Player player() const;
  /// `player().play`. Returns this node, so that it can follow `Scene::spawn`.
  Node play(const ClipChoice& clip, const PlayOptions& options = {}) const;  // NOLINT(modernize-use-nodiscard)
  /// Gives a node that is no spawned model a player for these clips, in place of any that it had. `Track::node` counts
  /// in `targets`, or with none, is 0 for this node. Their poses and morph weights as they are now are the stored pose.
  Player add_player(std::vector<Clip> clips,  // NOLINT(modernize-use-nodiscard)
                    std::span<const Node> targets = {}) const;
  /// One for each morph target of its meshes, as they show now.
  [[nodiscard]] std::vector<float> morph_weights() const;
  /// Holds these weights, whatever plays; missing ones are 0. With none at all, it gives them back to the model.
  void set_morph_weights(const std::vector<float>& weights) const;

  /// A node has a sheet or clips, not both. A run that leaves the sheet is refused.
  [[nodiscard]] std::optional<SpriteSheet> sprite_sheet() const;
  void set_sprite_sheet(const std::optional<SpriteSheet>& sheet) const;
  [[nodiscard]] std::optional<SpriteClips> sprite_clips() const;
  void set_sprite_clips(std::optional<SpriteClips> sheet) const;
  /// Starts that clip, unless it is the current one.
  void play_sprite(std::string_view name) const;
  [[nodiscard]] std::string sprite_clip() const;
  /// Whether a clip that does not loop has shown all its cells.
  [[nodiscard]] bool sprite_finished() const;
  /// The cell that shows now.
  [[nodiscard]] std::uint32_t sprite_frame() const;

  /// Both are on by default. Blended and transmissive surfaces, lines and points never cast.
  [[nodiscard]] bool casts_shadows() const;
  void set_casts_shadows(bool casts, Reach reach = Reach::node) const;
  [[nodiscard]] bool receives_shadows() const;
  void set_receives_shadows(bool receives, Reach reach = Reach::node) const;
  /// A view with an outline effect draws one around selected objects.
  [[nodiscard]] bool selected() const;
  void set_selected(bool selected, Reach reach = Reach::node) const;
  /// 0 to 1, and 1 by default: how much of its materials' vertex displacement this object shows.
  [[nodiscard]] float displacement() const;
  void set_displacement(float strength, Reach reach = Reach::node) const;

  /// A box in the node's own space that culling uses in place of its meshes' bounds.
  [[nodiscard]] std::optional<Bounds> custom_bounds() const;
  void set_custom_bounds(std::optional<Bounds> local) const;
  [[nodiscard]] bool never_culled() const;
  void set_never_culled(bool never, Reach reach = Reach::node) const;
  /// Farther than this from the camera, measured to the centre of its bounds, neither a part nor its shadow is drawn.
  /// 0 is no limit.
  [[nodiscard]] float draw_distance() const;
  void set_draw_distance(float distance, Reach reach = Reach::node) const;
  /// A pinned object always draws its finest level.
  [[nodiscard]] bool detail_pinned() const;
  void set_detail_pinned(bool pinned, Reach reach = Reach::node) const;
  /// A box in the node's own space that is not drawn, but culls what is wholly behind it: your promise that something
  /// solid is there. Drawn objects occlude without one. A view with section planes ignores it.
  [[nodiscard]] std::optional<Bounds> occluder() const;
  void set_occluder(std::optional<Bounds> local) const;

  [[nodiscard]] std::optional<Light> light() const;
  void set_light(std::optional<Light> light) const;
  [[nodiscard]] std::optional<ParticleEmitter> emitter() const;
  /// Starts it afresh, with none of the last one's particles.
  void set_emitter(std::optional<ParticleEmitter> emitter) const;
  /// Ends the births, by making those so far its `burst_count`. The living fly on.
  void stop_emitter() const;
  /// Whether no particle lives and none is to come. Also true with no emitter.
  [[nodiscard]] bool emitter_finished() const;
  /// A node with a lens is one of `Scene::cameras`.
  [[nodiscard]] std::optional<Lens> lens() const;
  void set_lens(std::optional<Lens> lens) const;
};

struct NodeDesc {
  std::string_view name{};
  Mesh mesh{};
  Material material{};
  LevelGroup levels{};  ///< In place of a mesh.
  DVec3 position{0};
  Quat rotation = no_rotation;
  Vec3 scale{1};
  Node parent{};
  Color color{};
  bool visible = true;
  std::uint32_t layers = default_layer;
  std::uint32_t label = 0;
  World world{};  ///< With none, its parent's.
};

}  // namespace myriad
