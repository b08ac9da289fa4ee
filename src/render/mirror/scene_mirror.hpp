#pragma once

#include "render/drawable.hpp"
#include "render/mirror/appearance_slots.hpp"
#include "render/mirror/batch_notes.hpp"
#include "render/mirror/level_requests.hpp"
#include "render/mirror/light_table.hpp"
#include "render/mirror/object_pages.hpp"
#include "render/mirror/scene_globals.hpp"
#include "render/mirror/shadow_dirty_log.hpp"
#include "render/mirror/special_slots.hpp"
#include "render/mirror/surroundings.hpp"
#include "render/mirror/world_members.hpp"
#include "scene/worlds.hpp"

namespace myriad::render {

/// What lights a world and shows behind it, with the scene's in place of what it lacks. Valid for one recording.
struct WorldLook {
  const WorldLights& lights;
  Color ambient;
  const Environment* environment = nullptr;
  const EnvironmentCubes& cubes;
  std::optional<Color> background;
};

/// One renderer's copy of one scene on the GPU, and all that passes can learn of that scene.
/// Once the scene has gone, only `surroundings` may be used.
class SceneMirror {
 public:
  SceneMirror(PipelineCache& pipelines, KnownPipelines& known, detail::SceneState& scene);
  SceneMirror(const SceneMirror&) = delete;
  SceneMirror& operator=(const SceneMirror&) = delete;

  /// Uploads every edit, and about `budget` bytes of new assets. The scene is published. After an error, the mirror
  /// must be thrown away.
  void sync(std::uint64_t budget, gpu::Commands& commands);
  /// Once a recording has succeeded: lets the scene free what it was asked to, and every renderer now has.
  void release_uploaded();
  /// Whether the scene was cleared, so that a new mirror must take this one's place.
  [[nodiscard]] bool is_void() const { return changes_->cleared; }
  /// Whether `sync` has anything to do. Publishes the scene.
  [[nodiscard]] bool is_behind() const;
  /// As the scene is now.
  [[nodiscard]] SceneMoment moment() const;
  /// Whether the scene changes with nothing but time.
  [[nodiscard]] bool is_busy() const;

  /// A slot as GpuObject has it, for the passes that cull on the CPU.
  struct Object {
    DVec3 position;
    Mat3 basis;
    std::uint32_t appearance;
    std::uint32_t flags;
  };
  [[nodiscard]] bool shows(std::uint32_t slot, const FrameUniforms& view) const {
    return (drawn_layers(scene_.nodes, slot) & view.layers) != 0 && detail::shows_in(scene_.nodes, slot, view.world);
  }
  [[nodiscard]] WorldLook look_of(std::uint32_t world) const;
  /// Their numbers, after that of no world.
  [[nodiscard]] std::vector<std::uint32_t> worlds() const;
  /// Of a slot that has layers.
  [[nodiscard]] Object object_at(std::uint32_t slot) const {
    return {scene_.drawn_position(slot), scene_.drawn_basis(slot), scene_.nodes.appearances[slot],
            object_flags(scene_.nodes, scene_.nodes.owner(slot))};
  }
  /// The slots that hold a node's second or later part, each with that node.
  [[nodiscard]] std::vector<std::pair<std::uint32_t, std::uint32_t>> extra_parts() const;
  /// For each hand-made occluder in view, the matrix from a box between -1 and 1 to clip space.
  [[nodiscard]] std::vector<Mat4> occluders_in(const Viewpoint& viewpoint) const;
  /// How many a view's lists have room for.
  [[nodiscard]] std::uint64_t most_items() const;
  [[nodiscard]] std::shared_ptr<const BatchNotes> batch_notes();

  void start_level_requests() { level_requests.start_due(scene_); }
  void list_members(gpu::Commands& commands) { members.update(scene_, appearances, commands); }
  void tighten_casters() { casters.tighten(scene_, appearances); }
  void mark_closed_shapes(gpu::Commands& commands) { appearances.mark_closed(scene_, commands); }
  /// Shows a view's picture, in rgba8_srgb, in place of a texture of its size.
  void overwrite(Texture texture, const gpu::Texture& picture, const Scratch& scratch, gpu::Commands& commands);
  void count(MemoryUse& use) const;

  PipelineCache& cache;
  const std::uint64_t serial;        ///< Never reused.
  std::uint64_t textures_drawn = 0;  ///< Rises with each `overwrite`.
  /// A frame has had more than the compute rasteriser can number. A read-back may outlive this object.
  std::shared_ptr<bool> has_too_many_primitives = std::make_shared<bool>();
  bool streams = false;  ///< Its last upload had a budget, so more will come while frames are shown.
  SceneGlobals globals;
  DeformStore deforms;
  GeometryStore geometry;
  MaterialTable materials;
  AwaitedPipelines awaited;
  AppearanceTable appearances;
  PoseTable poses;
  /// Evaluates the outdated poses that can be seen. Set once the scene has had any.
  std::function<void(const PoseTable::Sight&, gpu::Commands&)> update_poses;
  ObjectPages objects;
  SpecialSlots special;
  WorldMembers members;
  LightTable lights;
  ShadowDirtyLog casters;
  Surroundings surroundings;
  LevelRequests level_requests;
  Drawables drawables;
  ResourceStore kept;  ///< What passes keep for Lifetime::scene.

 private:
  [[nodiscard]] bool any_waiting() const {
    return geometry.waiting().any() || materials.waiting().any() || awaited.any();
  }
  [[nodiscard]] UploadBudget plan_uploads(std::uint64_t bytes) const;
  /// Compiles in the background what later edits and uploads may need, since those cannot wait for it.
  void start_spare_pipelines();
  /// Those that the shaders and sprites of these batches follow.
  [[nodiscard]] ClockReadings clocks_for(const Batches& batches) const;

  detail::SceneState& scene_;
  std::shared_ptr<detail::Changes> changes_;
  std::uint64_t version_ = 0;
  bool has_started_spares_ = false;
  AppearanceSlots slots_;
  ClockReadings caster_clocks_;
  DVec2 epochs_{0};
  std::uint32_t shown_generation_ = 0;  // the newest node's, when last no asset was waiting
  std::shared_ptr<const BatchNotes> notes_;
};

}  // namespace myriad::render
