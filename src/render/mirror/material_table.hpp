#pragma once

#include "render/mirror/gpu_table.hpp"
#include "render/mirror/interner.hpp"
#include "render/mirror/texture_store.hpp"

namespace myriad::render {

/// Material in surface.wgsl.
struct GpuMaterial {
  Color base_color;
  Vec3 emissive{0};
  float alpha_cutoff = 0;
  float metallic = 0;
  float roughness = 0;
  float normal_scale = 0;
  float occlusion_strength = 0;
  std::uint32_t first_uv_transform = 0;
  std::array<std::uint32_t, 3> padding{};
  bool operator==(const GpuMaterial&) const = default;
};
static_assert(sizeof(GpuMaterial) == 64);

/// UvTransform in surface.wgsl.
struct GpuUvTransform {
  Vec4 rows{0};
  Vec2 offset{0};
  std::uint32_t uv_set = 0;
  std::uint32_t padding = 0;
  bool operator==(const GpuUvTransform&) const = default;
};
static_assert(sizeof(GpuUvTransform) == 32);

/// What of a material decides its batch, and the row that holds the rest.
struct Look {
  std::uint32_t row = 0;
  std::uint32_t textures = detail::none;  ///< A set of textures and samplers.
  std::uint8_t maps = 0;                  ///< A bit for each of `material_maps` that it has.
  AlphaMode alpha_mode{};
  CullMode cull{};
  bool unlit = false;
  bool operator==(const Look&) const = default;
};

/// A scene's materials: all factors in one table, so that only textures and modes split batches.
class MaterialTable {
 public:
  /// A texture and a sampler for each of `material_maps`.
  static const Layout textures_layout;

  explicit MaterialTable(Kit& kit);

  /// Returns whether a material that was already here changed its Look, or was removed.
  bool sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);
  void upload(gpu::Commands& commands);

  /// Of a living material, or with an empty reference, of the default one.
  [[nodiscard]] const Look& look(detail::Ref material) const {
    return material ? materials_[material.index].look : default_look_;
  }
  /// Writes a changed copy of a material into `row`.
  [[nodiscard]] Look customise(Look look, const MaterialOverride& changes, std::uint32_t row);
  [[nodiscard]] GpuTable<GpuMaterial>& rows() { return rows_; }
  [[nodiscard]] const gpu::Buffer& uv_transforms() const { return uv_transforms_.buffer(); }
  [[nodiscard]] const gpu::BindGroup& bind_textures(std::uint32_t textures);
  [[nodiscard]] std::uint64_t texture_bytes() const { return textures_.bytes(); }

 private:
  struct BoundMap {
    std::uint32_t texture = detail::none;
    Sampler sampler;
    auto operator<=>(const BoundMap&) const = default;
  };
  using TextureSet = std::array<BoundMap, material_maps.size()>;
  struct Stored {
    detail::Ref ref;
    Look look;
    Range uv_transforms;
  };

  /// Returns as `sync` does.
  bool refresh(const detail::SceneState& scene, std::uint32_t index, gpu::Commands& commands);
  /// It keeps its row, and its UV transforms if it had any, since objects' overridden copies point at them.
  Stored store(const detail::SceneState& scene, const MaterialDesc& desc, std::uint32_t row, Range uv_transforms,
               gpu::Commands& commands);

  Kit& kit_;
  TextureStore textures_;
  GpuTable<GpuMaterial> rows_{"the table of materials"};
  GpuTable<GpuUvTransform> uv_transforms_{"the table of UV transforms"};
  Interner<TextureSet, gpu::CachedBindGroup> texture_sets_;
  std::vector<Stored> materials_;
  Look default_look_;
};

}  // namespace myriad::render
