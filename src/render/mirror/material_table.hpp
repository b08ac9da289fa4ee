#pragma once

#include <map>
#include <set>

#include "render/mirror/batch_rules.hpp"
#include "render/mirror/gpu_table.hpp"
#include "render/mirror/interner.hpp"
#include "render/mirror/shader_table.hpp"
#include "render/mirror/texture_store.hpp"
#include "render/mirror/upload_budget.hpp"

namespace myriad::render {

/// A scene's materials: all factors in one table, so that only textures, features and modes split batches.
class MaterialTable {
 public:
  explicit MaterialTable(PipelineCache& cache);

  /// Returns whether a material that was already here changed its Look, or was removed. `touched` then holds every
  /// material that was written again, whether it changed itself or through its textures or shader.
  /// A new material counts as removed until the budget has let all its textures through.
  bool sync(const detail::SceneState& scene, const detail::Changes& changes, const UploadBudget& budget,
            gpu::Commands& commands);
  [[nodiscard]] const detail::DirtySet& waiting() const { return waiting_; }
  [[nodiscard]] const detail::DirtySet& touched() const { return touched_; }
  void upload(gpu::Commands& commands);

  /// Of a living material, or with an empty reference, of the default one.
  [[nodiscard]] const Look& look(detail::Ref material) const {
    return material ? materials_[material.index].look : default_look_;
  }
  /// Writes a changed copy of a material into `row`.
  [[nodiscard]] Look customise(const detail::SceneState& scene, detail::Ref material, const MaterialOverride& changes,
                               std::uint32_t row, gpu::Commands& commands);
  [[nodiscard]] GpuTable<GpuMaterial>& rows() { return rows_; }
  [[nodiscard]] const gpu::Buffer& data() const { return data_.buffer(); }
  [[nodiscard]] const gpu::BindGroup& bind_textures(std::uint32_t textures);
  [[nodiscard]] Program& program(std::uint32_t shader) const { return *shaders_[shader].program; }
  [[nodiscard]] bool reads_time(std::uint32_t shader) const { return shaders_[shader].reads_time; }
  [[nodiscard]] TextureStore& textures() { return textures_; }
  [[nodiscard]] std::uint64_t texture_bytes() const { return textures_.bytes(); }

 private:
  struct Stored {
    detail::Ref ref;
    Look look;
    Range data;
    bool names_shader = false;
  };

  /// Uploads a material's textures while `has_room`. Returns whether all are here.
  bool preload(const detail::SceneState& scene, const MaterialDesc& desc, const std::function<bool()>& has_room,
               gpu::Commands& commands);
  /// Returns as `sync` does.
  bool refresh(const detail::SceneState& scene, std::uint32_t index, gpu::Commands& commands);
  [[nodiscard]] Stored store(const detail::SceneState& scene, const MaterialDesc& desc, std::uint32_t row,
                             gpu::Commands& commands);
  /// See `needs_twin`.
  [[nodiscard]] Look twin_of(const detail::SceneState& scene, std::uint32_t index, gpu::Commands& commands);
  void drop_twin(std::uint32_t index);

  PipelineCache& cache_;
  TextureStore textures_;
  ShaderTable shaders_;
  GpuTable<GpuMaterial> rows_{"the table of materials"};
  GpuTable<Vec4> data_{"materials' layers and UV transforms"};
  Interner<std::vector<BoundMap>, gpu::CachedBindGroup> texture_sets_;
  std::vector<Stored> materials_;
  std::map<std::uint32_t, Stored> twins_;  ///< By material, from the first need until that changes.
  detail::DirtySet touched_;
  detail::DirtySet waiting_;
  Look default_look_;
  std::set<std::pair<std::string, std::string>> reported_;  ///< So that an edit in every frame warns once.
};

}  // namespace myriad::render
