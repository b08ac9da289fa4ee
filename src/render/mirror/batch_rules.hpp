#pragma once

#include <myriad/stats.hpp>

#include "render/mirror/batches.hpp"
#include "render/mirror/texture_store.hpp"

// Which parts draw together. These need no GPU, so the mirror and the forecast of `myriad inspect` share them.
namespace myriad::render {

/// What of a material decides its batch and its bounds, and the row that holds the rest.
struct Look {
  std::uint32_t row = 0;
  std::uint32_t textures = detail::none;  ///< A set of textures and samplers.
  std::uint32_t maps = 0;                 ///< A bit for each of `material_maps` that is bound.
  std::uint32_t shader = detail::none;
  std::uint32_t features = 0;
  float max_displacement = 0;
  AlphaMode alpha_mode{};
  CullMode cull{};
  bool unlit = false;
  bool operator==(const Look&) const = default;
};

/// Materials can share a batch if all of theirs are equal.
struct BoundMap {
  std::uint32_t holder = 0;
  TextureStore::Form form;
  Sampler sampler;
  auto operator<=>(const BoundMap&) const = default;
};

/// Where textures lie, as `TextureStore::folds` and `TextureStore::require` say.
struct TexturePlaces {
  std::function<bool(std::uint32_t index)> folds;
  std::function<TextureStore::Placed(std::uint32_t index, TextureStore::Form form)> require;
};

struct MaterialPlan {
  Look look;  ///< Without its row, textures and displacement.
  /// For each bit of `look.maps`, lowest first.
  std::vector<BoundMap> maps{};
  std::vector<std::uint32_t> layers{};
  std::string dropped{};  ///< The names of the maps that are too many.
};

[[nodiscard]] std::uint32_t features_of(const ShaderDesc& shader);
/// Without its shader and its maps.
[[nodiscard]] Look plain_look(const MaterialDesc& desc);
/// `shader_features` are those of the material's shader, if it has one.
[[nodiscard]] MaterialPlan plan_material(const detail::SceneState& scene, const MaterialDesc& desc,
                                         std::uint32_t shader_features, const TexturePlaces& places);

/// Whether an override turns a material's alpha on or off, so that its base colour map needs the mips of its twin.
[[nodiscard]] bool needs_twin(const Look& look, const MaterialOverride& changes);
[[nodiscard]] MaterialDesc twin_desc(MaterialDesc desc);
/// `look` is the twin's, if it needs one.
[[nodiscard]] Look overridden(Look look, const MaterialOverride& changes);

[[nodiscard]] PipelineKey pipeline_of(const Look& look, const detail::AppearanceKey& key, Topology topology,
                                      const VertexFormat& format);

/// Why these are two batches.
[[nodiscard]] UnfoldedReason difference(const BatchKey& first, const BatchKey& second);

}  // namespace myriad::render
