#pragma once

#include "geometry/level_survey.hpp"
#include "render/mirror/deform_store.hpp"
#include "render/mirror/geometry_heap.hpp"
#include "render/mirror/gpu_table.hpp"
#include "render/mirror/staged_work.hpp"
#include "render/mirror/upload_budget.hpp"
#include "render/mirror/vertex_format.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// Shared with WGSL.
namespace record_flag {
inline constexpr std::uint32_t short_indices = 0x80000000;  ///< In GpuRecord::base_vertex.
}  // namespace record_flag

/// Where a mesh, a level or a piece lies in its slabs. Shared with WGSL.
struct GpuRecord {
  std::uint32_t index_count = 0;
  std::uint32_t first_index = 0;  ///< Counted in indices of its own size.
  std::uint32_t base_vertex = 0;
  bool operator==(const GpuRecord&) const = default;
};

/// A scene's meshes and their levels, in one heap, so that different meshes can share a draw.
class GeometryStore {
 public:
  struct IndexRun : GeometryHeap::Block {
    std::uint32_t record = 0;
    std::uint32_t count = 0;             ///< Of its indices.
    const DetailLevel* level = nullptr;  ///< Null for the mesh's own.
    std::uint32_t vertex_slab = 0;       ///< A swollen level has vertices of its own, after its indices.
    const MeshPiece* piece = nullptr;    ///< That it is a level of.
    Vec4 sphere{0};                      ///< Around a swollen level, once it is uploaded: its centre and radius.
    geometry::LevelLook look{};
  };
  /// A mesh is uploaded array by array: its vertices, its morph targets, and then each run.
  struct Progress {
    static constexpr std::uint32_t first_run = 2;
    std::uint32_t array = 0;
    std::uint32_t element = 0;
  };
  struct StoredMesh {
    std::uint32_t generation = 0;
    VertexFormat format;
    Topology topology{};
    GeometryHeap::Block vertices;  ///< With slack, as they start at a multiple of their size.
    Range morphs;
    /// The mesh itself, its coarser levels, then each piece's levels. Empty if there is no mesh.
    std::vector<IndexRun> runs;
    std::shared_ptr<const MeshLevels> levels;
    std::vector<geometry::LevelSurvey> surveys;  ///< Of its levels, which get their runs once all these are done.
    Bounds used_bounds;                          ///< Only if it has swollen levels.
    Progress uploaded;
    std::optional<bool> closed;

    [[nodiscard]] std::uint32_t base_vertex() const { return divide_up(vertices.words.first, format.words()); }
    [[nodiscard]] GpuRecord record(std::uint32_t indices, std::uint32_t first_word, std::uint32_t first_vertex) const {
      return {indices, first_word * format.indices_in_a_word(),
              first_vertex | (format.short_indices ? record_flag::short_indices : 0)};
    }
    [[nodiscard]] std::uint32_t words_for(std::size_t indices) const {
      return static_cast<std::uint32_t>((indices + format.indices_in_a_word() - 1) / format.indices_in_a_word());
    }
    [[nodiscard]] bool is_drawable() const { return uploaded.array > Progress::first_run; }
    [[nodiscard]] bool has_more_to_upload() const { return uploaded.array < Progress::first_run + runs.size(); }
    /// With its levels.
    [[nodiscard]] bool is_whole() const { return !has_more_to_upload() && surveys.empty(); }
  };

  GeometryStore(const gpu::Capabilities& device, DeformStore& deforms);

  /// Uploads all edits, and about `bytes` of what waits, as the budget's time allows. Returns the meshes that have
  /// become drawable or whole.
  detail::DirtySet sync(const detail::SceneState& scene, const detail::Changes& changes, const UploadBudget& budget,
                        std::uint64_t bytes, gpu::Commands& commands);
  [[nodiscard]] const detail::DirtySet& waiting() const { return waiting_; }

  [[nodiscard]] const StoredMesh& mesh(std::uint32_t index) const { return meshes_[index]; }
  [[nodiscard]] GeometryHeap& heap() { return heap_; }
  [[nodiscard]] const GeometryHeap& heap() const { return heap_; }
  [[nodiscard]] const GpuTable<GpuRecord>& records() const { return records_; }
  /// Whether there are so many meshes that this device draws them faster by pulling their vertices.
  [[nodiscard]] bool pulls() const { return pulls_; }
  /// The most PulledChunks that a list has room for.
  [[nodiscard]] std::uint64_t most_chunks() const { return most_chunks_; }
  [[nodiscard]] bool is_closed(const detail::SceneState& scene, std::uint32_t index);
  [[nodiscard]] std::uint64_t bytes() const { return heap_.bytes() + records_.buffer().size + deforms_.buffer.size; }

 private:
  void add_mesh(StoredMesh& mesh, const detail::MeshAsset& asset);
  void add_run(StoredMesh& mesh, const DetailLevel* level, const detail::MeshAsset& asset);
  void add_swollen_run(StoredMesh& mesh, const DetailLevel& level, std::uint32_t vertices,
                       const detail::MeshAsset& asset);
  void update_details(StoredMesh& mesh, const detail::MeshAsset& asset);
  /// Takes the surveys of waiting meshes as far as time allows.
  void survey_levels(const detail::SceneState& scene, const UploadBudget& budget);
  void add_levels(StoredMesh& mesh, const detail::MeshAsset& asset);
  void free_runs(StoredMesh& mesh, std::size_t kept);
  detail::DirtySet upload_waiting(const detail::SceneState& scene, const UploadBudget& budget, std::uint64_t bytes,
                                  const detail::DirtySet& urgent, StagedWork& work);
  /// Uploads `count` vertices or words of an array from `from` on, as far as it goes and `bytes` last, and takes that
  /// off `bytes`. Returns where to go on.
  Progress upload(StoredMesh& mesh, const MeshData& data, Progress from, std::uint32_t count, std::uint64_t& bytes,
                  StagedWork& work);

  DeformStore& deforms_;
  GeometryHeap heap_;
  std::uint64_t most_chunks_;  // 0 on a device that never pulls
  bool pulls_ = false;
  bool is_behind_ = false;  // the last frame left something to upload
  std::vector<StoredMesh> meshes_;
  detail::DirtySet waiting_;
  GpuTable<GpuRecord> records_{"the table of meshes"};
};

}  // namespace myriad::render
