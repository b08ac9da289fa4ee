#pragma once

#include "render/mirror/deform_store.hpp"
#include "render/mirror/gpu_table.hpp"
#include "render/mirror/vertex_format.hpp"
#include "render/pipeline_cache.hpp"
#include "scene/scene_state.hpp"

namespace myriad::render {

/// Where a mesh, a level or a piece lies in its slabs. Shared with WGSL.
struct GpuRecord {
  std::uint32_t index_count = 0;
  std::uint32_t first_index = 0;
  std::uint32_t base_vertex = 0;
  bool operator==(const GpuRecord&) const = default;
};

extern const Layout slabs_layout;

/// A scene's meshes and their levels, in a few large buffers, so that different meshes can share a draw.
class GeometryStore {
 public:
  struct VertexSlab {
    VertexFormat format;
    RangeAllocator ranges;
    gpu::Buffer positions;
    gpu::Buffer attributes;
  };
  struct IndexSlab {
    RangeAllocator ranges;
    gpu::Buffer indices;
  };
  struct IndexRun {
    std::uint32_t slab = 0;
    Range indices;
    std::uint32_t record = 0;
  };
  struct StoredMesh {
    VertexFormat format;
    std::uint32_t vertex_slab = 0;
    Range vertices;
    Range morphs;
    /// The mesh itself, its coarser levels, then each piece's levels. Empty if there is no mesh.
    std::vector<IndexRun> runs;
    std::shared_ptr<const MeshLevels> levels;
    std::optional<bool> closed;
  };

  GeometryStore(const gpu::Capabilities& limits, DeformStore& deforms);

  void sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);

  [[nodiscard]] const StoredMesh& mesh(std::uint32_t index) const { return meshes_[index]; }
  [[nodiscard]] const VertexSlab& vertex_slab(std::uint32_t index) const { return vertex_slabs_[index]; }
  [[nodiscard]] const IndexSlab& index_slab(std::uint32_t index) const { return index_slabs_[index]; }
  [[nodiscard]] const GpuTable<GpuRecord>& records() const { return records_; }
  /// Whether there are so many meshes that this device draws them faster by pulling their vertices.
  [[nodiscard]] bool pulls() const { return pulls_; }
  [[nodiscard]] bool can_pull(const StoredMesh& mesh, const IndexRun& run) const;
  /// The most PulledChunks that a list has room for.
  [[nodiscard]] std::uint64_t most_chunks() const;
  /// The bindings of pull.wgsl.
  const gpu::BindGroup& bind(PipelineCache& cache, std::uint32_t vertex_slab, std::uint32_t index_slab);
  [[nodiscard]] bool is_closed(const detail::SceneState& scene, std::uint32_t index);
  [[nodiscard]] std::uint64_t bytes() const;

 private:
  struct VertexUpload {
    const MeshData* data;
    std::uint32_t mesh;
    Range range;  ///< Within the mesh.
  };
  struct IndexUpload {
    const std::uint32_t* source;  ///< Null for 0, 1, 2...
    std::uint32_t slab;
    Range range;  ///< Within the slab.
  };

  void add_mesh(std::uint32_t index, const detail::MeshAsset& asset);
  void add_run(StoredMesh& mesh, const std::uint32_t* source, std::size_t count, const detail::MeshAsset& asset);
  void update_details(StoredMesh& mesh, const detail::MeshAsset& asset);
  void free_runs(StoredMesh& mesh, std::size_t kept);
  void check_fits(std::uint64_t bytes, const detail::MeshAsset& asset) const;
  void size_slabs(gpu::Commands& commands);
  void upload(gpu::Commands& commands);

  DeformStore& deforms_;
  std::vector<VertexUpload> morph_uploads_;
  std::uint64_t max_buffer_bytes_;
  std::uint64_t bindable_bytes_;  // 0 on a device that never pulls
  std::uint64_t slab_bytes_;
  bool pulls_ = false;
  std::map<std::pair<std::uint32_t, std::uint32_t>, gpu::CachedBindGroup> groups_;
  std::vector<StoredMesh> meshes_;
  std::vector<VertexSlab> vertex_slabs_;
  std::vector<IndexSlab> index_slabs_;
  GpuTable<GpuRecord> records_{"the table of meshes"};
  std::vector<VertexUpload> vertex_uploads_;
  std::vector<IndexUpload> index_uploads_;
};

}  // namespace myriad::render
