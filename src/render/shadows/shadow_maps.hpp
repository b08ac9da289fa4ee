#pragma once

#include "render/output/target_pool.hpp"
#include "render/shadows/shadow_plan.hpp"

namespace myriad::render {

/// One view's shadow maps: where each lies in their texture, and which must be drawn again.
/// A cascade has a layer of the texture, and lamps' maps share layers as lamp_tiles.hpp says.
class ShadowMaps {
 public:
  static constexpr Lifetime lifetime = Lifetime::view;

  struct Inputs {
    const SceneMirror& mirror;
    const ViewSettings& settings;
    const Viewpoint& camera;
    const FrameTargets& targets;
    bool one_off = false;   ///< The texture is then one of the targets.
    bool computed = false;  ///< Kernels write it.
  };

  /// The caller must then draw every outdated map.
  void plan(const Inputs& inputs, gpu::Commands& commands);

  /// Cascades first.
  [[nodiscard]] const std::vector<ShadowMap>& maps() const { return plan_.maps; }
  /// From here on each layer has a twin, for the casters that let light through. 0 if there are none.
  [[nodiscard]] std::uint32_t first_dithered_layer() const { return first_dithered_layer_; }
  // These two exist if there are maps.
  [[nodiscard]] const gpu::Texture& texture() const { return *texture_; }
  [[nodiscard]] const gpu::Buffer& uniforms() const { return uniforms_; }
  void count(MemoryUse& use) const { use.targets += texture_ && !borrowed_ ? texture_->desc.bytes() : 0; }

 private:
  /// What a place in the texture holds.
  struct Drawn {
    ShadowView view;
    std::uint64_t caster_time = 0;
    CameraState camera_state;
    std::uint32_t cells = 1;
  };
  void fit_texture(const Inputs& inputs, gpu::Context& context);
  /// For each map. A lamp's goes back to the place that holds it, if one does.
  [[nodiscard]] std::vector<std::uint32_t> choose_places();
  void place_maps(const Inputs& inputs);
  [[nodiscard]] static bool has_stale_levels(const Inputs& inputs, const Drawn& drawn, bool is_lamp);
  void upload(const Inputs& inputs, gpu::Commands& commands);

  ShadowPlan plan_;
  PooledTexture texture_;
  bool borrowed_ = false;  // from the frame's targets
  std::uint32_t cascade_layers_ = 0;
  std::uint32_t first_dithered_layer_ = 0;
  std::vector<std::optional<Drawn>> places_;  // for each cascade, and then for each cell
  bool ever_unshadowed_ = false;
  std::vector<double> conditions_;  // of the view, under which the maps were drawn
  gpu::Buffer uniforms_;
  std::vector<std::byte> uploaded_;
};

}  // namespace myriad::render
