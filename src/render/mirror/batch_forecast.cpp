#include "render/mirror/batch_forecast.hpp"

#include "scene/finest_assets.hpp"

namespace myriad::render {
namespace {

using detail::Access;

/// Gives materials their looks and textures their places, in the order in which a mirror does.
class Looks {
 public:
  Looks(const detail::SceneState& scene, BatchForecast& forecast) : scene_{scene}, looks_(scene.materials.size()) {
    scene.textures.for_each([&](std::uint32_t index) { ++count_of(index); });
    scene.shaders.for_each(
        [&](std::uint32_t index) { shader_features_[index] = features_of(scene.shaders[index].desc); });
    scene.materials.for_each([&](std::uint32_t index) {
      const MaterialDesc& desc = scene.materials[index].desc;
      MaterialPlan made = plan(desc);
      looks_[index] = made.look;
      if (!made.dropped.empty()) {
        forecast.dropped_maps.emplace_back(desc.name, std::move(made.dropped));
      }
    });
  }

  [[nodiscard]] Look of(detail::Ref material, const detail::Customisation* custom) {
    const Look own = material ? looks_[material.index] : plain_look({});
    if (custom == nullptr) {
      return own;
    }
    const bool is_twin = needs_twin(own, custom->material);
    return overridden(is_twin ? plan(twin_desc(scene_.materials[material.index].desc)).look : own, custom->material);
  }

 private:
  [[nodiscard]] const detail::TextureShape& shape_of(std::uint32_t texture) const {
    return scene_.textures[texture].shape;
  }
  std::uint32_t& count_of(std::uint32_t texture) { return counts_[shape_of(texture)]; }

  [[nodiscard]] bool folds(std::uint32_t texture) {
    const auto first = in_arrays_.find(texture);
    return first != in_arrays_.end() ? first->second : is_worth_an_array(shape_of(texture).size(), count_of(texture));
  }

  TextureStore::Placed require(std::uint32_t texture, TextureStore::Form form) {
    in_arrays_.try_emplace(texture, form.layered);
    const auto [place, is_new] = places_.try_emplace({texture, form}, TextureStore::Placed{texture});
    if (is_new && form.layered) {
      const LayerAllocator::Layer layer =
          layers_.take(HeldFormat{shape_of(texture), form.srgb}.desc, count_of(texture));
      place->second = {layer.page, layer.index};
    }
    return place->second;
  }

  MaterialPlan plan(const MaterialDesc& desc) {
    MaterialPlan made = plan_material(scene_, desc, shader_features_[Access::ref(desc.shader).index],
                                      {std::bind_front(&Looks::folds, this), std::bind_front(&Looks::require, this)});
    if (!made.maps.empty()) {
      made.look.textures = sets_.try_emplace(made.maps, static_cast<std::uint32_t>(sets_.size())).first->second;
    }
    return made;
  }

  const detail::SceneState& scene_;
  std::vector<Look> looks_;
  std::map<std::uint32_t, std::uint32_t> shader_features_;
  std::map<detail::TextureShape, std::uint32_t> counts_;
  std::map<std::uint32_t, bool> in_arrays_;  // a texture stays as it was first placed
  std::map<std::pair<std::uint32_t, TextureStore::Form>, TextureStore::Placed> places_;
  LayerAllocator layers_;
  std::map<std::vector<BoundMap>, std::uint32_t> sets_;
};

}  // namespace

BatchForecast forecast_batches(const Scene& scene) {
  detail::SceneState& state = Access::state(scene);
  state.publish();
  std::vector<std::uint64_t> shown(state.appearances.size());
  for (std::uint32_t slot = 0; slot < state.nodes.size(); ++slot) {
    if (state.nodes.appearances[slot] != detail::none && !state.nodes.has(slot, detail::flag::hidden_in_world)) {
      ++shown[state.nodes.appearances[slot]];
    }
  }

  BatchForecast forecast;
  Looks looks{state, forecast};
  state.appearances.for_each([&](std::uint32_t index) {
    const detail::AppearanceKey& key = state.appearances[index].key;
    const std::optional<detail::FinestAssets> assets = detail::finest_assets(state, key);
    if (shown[index] == 0 || !assets) {
      return;
    }
    const detail::Ref material = assets->material;
    const MeshData& mesh = state.meshes[assets->mesh.index].whole_data();
    const Look look = looks.of(material, state.customisations.find(key.customisation));
    BatchForecast::Batch& batch =
        forecast.batches[{pipeline_of(look, key, mesh.topology, VertexFormat::of(mesh)), look.textures}];
    batch.parts += shown[index];
    if (batch.material.empty() && material) {
      batch.material = state.materials[material.index].desc.name;
    }
  });
  return forecast;
}

}  // namespace myriad::render
