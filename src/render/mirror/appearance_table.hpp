#pragma once

#include "render/mirror/asset_users.hpp"
#include "render/mirror/awaited_pipelines.hpp"
#include "render/mirror/geometry_store.hpp"
#include "render/mirror/material_table.hpp"

namespace myriad::render {

/// Bits of GpuShape::info. Shared with WGSL.
namespace shape {
inline constexpr std::uint32_t level_count_mask = 0x1f;
inline constexpr std::uint32_t by_distance = 0x20;  ///< With neither of these two, levels are chosen by their error.
inline constexpr std::uint32_t by_screen_size = 0x40;
inline constexpr std::uint32_t sorted = 0x80;  ///< A level of it blends or transmits, so its order matters.
inline constexpr std::uint32_t unresolved = 0x100;
inline constexpr std::uint32_t in_pieces = 0x200;  ///< Its pieces stand for its finest level.
inline constexpr std::uint32_t thin = 0x400;       ///< Lines or points, which cover pixels outside their bounds.
inline constexpr std::uint32_t cooked = 0x800;
inline constexpr std::uint32_t casts = 0x1000;  ///< A level of it has a depth batch.
inline constexpr std::uint32_t closed = 0x2000;
inline constexpr std::uint32_t billboard = 0x4000;
inline constexpr std::uint32_t has_draw_distance = 0x8000;  ///< It is the limit of the last level.
/// The bits from here up hold 1 more than a group's own hysteresis in `hysteresis_steps`, or 0 for the view's.
inline constexpr std::uint32_t hysteresis_shift = 16;
inline constexpr float hysteresis_steps = 32768;
}  // namespace shape

/// The bounds and levels of an appearance, or of a piece of its mesh. Shared with WGSL.
struct GpuShape {
  Vec3 center{0};
  std::uint32_t first_level = 0;
  Vec3 extent{0};
  std::uint32_t info = 0;
  bool operator==(const GpuShape&) const = default;

  [[nodiscard]] bool has(std::uint32_t bits) const { return (info & bits) != 0; }
  [[nodiscard]] Range levels() const { return {first_level, info & shape::level_count_mask}; }
  [[nodiscard]] float hysteresis(float of_view) const {
    const std::uint32_t own = info >> shape::hysteresis_shift;
    return own == 0 ? of_view : static_cast<float>(own - 1) / shape::hysteresis_steps;
  }
};

/// An object costs about this many triangles before it has drawn one.
inline constexpr std::uint32_t work_of_an_object = 8;

/// A bit above the row in GpuLevel::material. Shared with WGSL.
namespace level_flag {
inline constexpr std::uint32_t flat = 0x8000000;  ///< As LevelLook::is_flat.
}  // namespace level_flag

/// Shared with WGSL.
struct GpuLevel {
  float limit = 0;  ///< Past it, the next level draws.
  std::uint32_t record = 0;
  std::uint32_t batch = 0;
  std::uint32_t material = 0;
  std::uint32_t work = 0;                    ///< What drawing it costs, in triangles.
  std::uint32_t draw_room = 0;               ///< What it holds of its batch's records, or of its sorted batch's.
  std::uint32_t depth_batch = detail::none;  ///< None if it casts no shadow.
  std::uint32_t depth_draw_room = 0;
  float radius = 0;  ///< Of a sphere about the shape's centre that holds it, or 0 if none is known.
  /// In a last level: a coarser one that keeps the area but not the colour, for shadow maps that hide `shadow_error`.
  std::uint32_t shadow_record = detail::none;
  float shadow_error = 0;
  bool operator==(const GpuLevel&) const = default;
};

/// For each of a scene's appearances: its bounds, and for each level its batch, geometry and material.
class AppearanceTable {
 public:
  struct Effects {
    bool bounds_changed = false;   ///< For objects that did not change themselves.
    bool paths_changed = false;    ///< Such objects now blend, or come in other pieces, or the reverse.
    bool casters_changed = false;  ///< Any of them may throw other shadows.
    detail::DirtySet reshaped;     ///< The appearances whose objects may, and those of the first two.
  };

  /// About how many triangles and points the GPU's lists would hold with everything in view.
  struct Primitives {
    std::uint64_t finest = 0;
    std::uint64_t coarsest = 0;
  };

  /// Objects of a batch are sorted into `depth_buckets` ranges of depth, and each range has its own records.
  AppearanceTable(GeometryStore& geometry, MaterialTable& materials, AwaitedPipelines& awaited,
                  std::uint32_t depth_buckets)
      : geometry_{geometry}, materials_{materials}, awaited_{awaited}, depth_buckets_{depth_buckets} {}

  /// Syncs the geometry and the materials first.
  Effects sync(const detail::SceneState& scene, const detail::Changes& changes, const UploadBudget& budget,
               gpu::Commands& commands);
  /// Says which shapes are closed, for section caps. A mesh is looked at once, until it changes.
  void mark_closed(const detail::SceneState& scene, gpu::Commands& commands);

  [[nodiscard]] const GpuTable<GpuShape>& shapes() const { return shapes_; }
  [[nodiscard]] const GpuTable<GpuShape>& pieces() const { return pieces_; }
  [[nodiscard]] const GpuTable<GpuLevel>& levels() const { return levels_; }
  [[nodiscard]] Range pieces_of(std::uint32_t appearance) const { return entries_[appearance].pieces; }
  /// Whether any is `sorted` or `in_pieces`.
  [[nodiscard]] bool has_special_shapes() const { return special_shapes_ > 0; }
  [[nodiscard]] bool has_draw_distances() const { return limited_shapes_ > 0; }
  /// 0 is no limit.
  [[nodiscard]] float draw_distance(const GpuShape& whole) const {
    return whole.has(shape::has_draw_distance) ? levels_[whole.levels().end() - 1].limit : 0;
  }
  [[nodiscard]] const Batches& batches() const { return batches_; }
  /// For shadows and caps.
  [[nodiscard]] const Batches& depth_batches() const { return depth_batches_; }
  /// Those of the sorted shapes again, with room for a record for each object.
  [[nodiscard]] const Batches& sorted_batches() const { return sorted_batches_; }
  /// Whether any shape has more than one level, or pieces.
  [[nodiscard]] bool has_levels() const { return levels_in_use_ > shapes_in_use_ || pieces_.allocated_end() > 0; }
  [[nodiscard]] std::uint64_t bytes() const {
    return shapes_.buffer().size + pieces_.buffer().size + levels_.buffer().size + materials_.rows().buffer().size;
  }
  [[nodiscard]] const Primitives& primitives() const { return primitives_; }
  [[nodiscard]] const Primitives& sorted_primitives() const { return sorted_primitives_; }
  [[nodiscard]] std::uint32_t depth_buckets() const { return depth_buckets_; }

 private:
  struct Entry {
    std::optional<detail::AppearanceKey> key;
    Range pieces;
    Range custom_materials;
    Primitives primitives;
    bool is_urgent = false;  ///< Objects that were showing have it, so it waits for no pipeline.
  };
  /// What is the same for a run of levels.
  struct Source {
    const detail::Appearance& appearance;
    const detail::MeshAsset& mesh;
    const GeometryStore::StoredMesh& stored;
    Look look;
  };
  struct PlannedLevel {
    GpuLevel level;
    BatchKey batch;
    float displacement = 0;
    Vec4 sphere{0};
    std::uint32_t chunks = 0;  ///< For each user, if it is better pulled.
  };

  [[nodiscard]] detail::DirtySet users_of_changed_assets(const detail::Changes& changes,
                                                         const detail::DirtySet& arrived_meshes, bool restyled) const;
  /// Whether neither was removed, or still waits for its upload.
  [[nodiscard]] bool can_draw(const detail::SceneState& scene, detail::Ref mesh, detail::Ref material) const;
  void link_assets(const detail::SceneState& scene, const detail::AppearanceKey& key, std::uint32_t index);
  void refresh(const detail::SceneState& scene, std::uint32_t index, bool is_urgent, Effects& effects,
               gpu::Commands& commands);
  void release(GpuShape shape);
  Primitives& totals_of(const GpuShape& shape) { return shape.has(shape::sorted) ? sorted_primitives_ : primitives_; }
  [[nodiscard]] GpuShape build(const detail::SceneState& scene, const detail::Appearance& appearance, Entry& entry,
                               gpu::Commands& commands);
  [[nodiscard]] GpuShape build_group(const detail::SceneState& scene, const detail::Appearance& appearance,
                                     Entry& entry, gpu::Commands& commands);
  void build_pieces(const Source& source, Entry& entry);
  [[nodiscard]] Look look_of(const detail::SceneState& scene, const detail::AppearanceKey& key, detail::Ref material,
                             std::uint32_t custom_row, gpu::Commands& commands);
  /// Of a mesh's or a piece's runs, those that keep its colour under this material.
  void plan_chain(const Source& source, Range runs);
  void plan_level(const Source& source, std::size_t run, float limit);
  /// If not, the plan is dropped.
  [[nodiscard]] bool has_pipelines(const Entry& entry);
  /// Makes a shape of the planned levels.
  [[nodiscard]] GpuShape commit(const Bounds& bounds, std::uint32_t info, std::uint32_t users);

  GeometryStore& geometry_;
  MaterialTable& materials_;
  AwaitedPipelines& awaited_;
  std::uint32_t depth_buckets_;
  std::vector<Entry> entries_;
  AssetUsers users_;
  Primitives primitives_;
  Primitives sorted_primitives_;
  std::uint32_t customised_ = 0;
  std::uint32_t special_shapes_ = 0;
  std::uint32_t limited_shapes_ = 0;
  GpuTable<GpuShape> shapes_{"the table of appearances"};
  GpuTable<GpuShape> pieces_{"the table of mesh pieces"};
  GpuTable<GpuLevel> levels_{"the table of levels"};
  Batches batches_;
  Batches depth_batches_;
  Batches sorted_batches_;
  std::uint32_t shapes_in_use_ = 0;
  std::uint32_t levels_in_use_ = 0;
  detail::DirtySet closed_unknown_;
  std::vector<PlannedLevel> plan_;
};

}  // namespace myriad::render
