#include "render/mirror/material_table.hpp"

namespace myriad::render {

MaterialTable::MaterialTable(PipelineCache& cache)
    : cache_{cache}, textures_{cache}, shaders_{cache}, default_look_{plain_look({})} {
  default_look_.row = rows_.allocate(1).first;
  rows_.set(default_look_.row, factors_of({}));
}

bool MaterialTable::sync(const detail::SceneState& scene, const detail::Changes& changes, const UploadBudget& budget,
                         gpu::Commands& commands) {
  const bool lost_texture = textures_.sync(scene, changes, commands);
  shaders_.sync(scene, changes);
  touched_.clear();
  touched_.merge(changes.materials);
  for (std::uint32_t index = 0; (lost_texture || changes.shaders.any()) && index < materials_.size(); ++index) {
    if ((lost_texture && materials_[index].look.maps != 0) ||
        (changes.shaders.any() && materials_[index].names_shader)) {
      touched_.mark(index);
    }
  }
  bool restyled = waiting_.any();
  const std::function<bool()> has_room = [&, before = commands.uploaded_bytes()] {
    const std::uint64_t spent = commands.uploaded_bytes() - before;
    return spent < budget.bytes && (spent < UploadBudget::least_bytes || !budget.is_late());
  };
  detail::DirtySet candidates = std::exchange(waiting_, {});
  candidates.merge(changes.materials);
  candidates.for_each([&](std::uint32_t index) {
    const detail::MaterialAsset* asset = scene.materials.find(index);
    const bool may_wait = budget.is_limited() && asset != nullptr && !budget.urgent_materials.contains(index) &&
                          grown_to(materials_, index).ref != scene.materials.ref(index);
    (may_wait && !preload(scene, asset->desc, has_room, commands) ? waiting_ : touched_).mark(index);
  });
  touched_.for_each([&](std::uint32_t index) { restyled = refresh(scene, index, commands) || restyled; });
  return restyled;
}

bool MaterialTable::preload(const detail::SceneState& scene, const MaterialDesc& desc,
                            const std::function<bool()>& has_room, gpu::Commands& commands) {
  bool all = true;
  const auto require = [&](std::uint32_t index, TextureStore::Form form) {
    all = all && textures_.preload(scene, index, form, has_room, commands);
    return all ? textures_.require(scene, index, form, commands) : TextureStore::Placed{};
  };
  const detail::Ref shader = detail::Access::ref(desc.shader);
  std::ignore = plan_material(scene, desc, scene.shaders.find(shader) != nullptr ? shaders_[shader.index].features : 0,
                              {[&](std::uint32_t index) { return textures_.folds(index); }, require});
  return all;
}

bool MaterialTable::refresh(const detail::SceneState& scene, std::uint32_t index, gpu::Commands& commands) {
  drop_twin(index);
  Stored before = std::exchange(grown_to(materials_, index), {});
  data_.free(before.data);
  Range row = before.ref ? Range{before.look.row, 1} : rows_.allocate(1);
  Stored& now = materials_[index];
  if (const detail::MaterialAsset* asset = scene.materials.find(index); asset && !waiting_.contains(index)) {
    const bool names_shader = static_cast<bool>(asset->desc.shader);
    const detail::Ref shader = detail::Access::ref(asset->desc.shader);
    if (scene.shaders.find(shader) != nullptr && !shaders_[shader.index].program) {
      now = store(scene, {.base_color = {1, 0, 1}, .unlit = true, .cull = asset->desc.cull}, row.first, commands);
    } else {
      now = store(scene, asset->desc, row.first, commands);
    }
    now.ref = scene.materials.ref(index);
    now.names_shader = names_shader;
  } else {
    rows_.free(row);
  }
  if (before.look.textures != detail::none) {
    texture_sets_.release(before.look.textures);  // last, so that an unchanged set keeps its id
  }
  return before.ref && (before.ref != now.ref || before.look != now.look);
}

MaterialTable::Stored MaterialTable::store(const detail::SceneState& scene, const MaterialDesc& desc, std::uint32_t row,
                                           gpu::Commands& commands) {
  const detail::Ref shader = detail::Access::ref(desc.shader);
  const bool has_shader = scene.shaders.find(shader) != nullptr;
  const TexturePlaces places{
      [&](std::uint32_t index) { return textures_.folds(index); },
      [&](std::uint32_t index, TextureStore::Form form) { return textures_.require(scene, index, form, commands); }};
  const MaterialPlan plan = plan_material(scene, desc, has_shader ? shaders_[shader.index].features : 0, places);
  if (!plan.dropped.empty() && reported_.emplace(desc.name, plan.dropped).second) {
    cache_.warn("material \"" + desc.name + "\" has more than " + std::to_string(max_material_maps) +
                " maps, and draws without these: " + plan.dropped);
  }
  Stored stored{.look = plan.look};
  Look& look = stored.look;
  look.row = row;
  look.max_displacement = has_shader ? shaders_[shader.index].max_displacement : 0;
  look.textures = plan.maps.empty() ? detail::none : texture_sets_.acquire(plan.maps);

  std::vector<Vec4> data;
  if ((look.features & ~feature::layered) != 0) {
    const auto layers = layer_rows(desc);
    data.assign(layers.begin(), layers.end());
  }
  const auto layer_count = static_cast<std::uint32_t>(data.size());
  GpuMaterial factors = factors_of(desc);
  for (std::uint32_t map = 0, bound = 0; (look.maps >> map) != 0; ++map) {
    if (((look.maps >> map) & 1U) != 0) {
      const TextureMap& used = desc.*material_maps[map];
      const std::uint32_t channels =
          info_of(scene.textures[detail::Access::ref(used.texture).index].shape.format).channels;
      factors.narrow_maps |= channels > 2 || plan.maps[bound].form.srgb ? 0 : channels << (2 * bound);
      const auto transform = uv_transform_rows(used, plan.layers[bound++]);
      data.insert(data.end(), transform.begin(), transform.end());
    }
  }
  stored.data = data_.allocate(static_cast<std::uint32_t>(data.size()));
  for (std::uint32_t index = 0; index < stored.data.count; ++index) {
    data_.set(stored.data.first + index, data[index]);
  }
  factors.first_layer = stored.data.first;
  factors.first_uv_transform = stored.data.first + layer_count;
  factors.max_displacement = look.max_displacement;
  rows_.set(row, factors);
  return stored;
}

Look MaterialTable::twin_of(const detail::SceneState& scene, std::uint32_t index, gpu::Commands& commands) {
  if (!twins_.contains(index)) {
    twins_[index] = store(scene, twin_desc(scene.materials[index].desc), rows_.allocate(1).first, commands);
  }
  return twins_[index].look;
}

void MaterialTable::drop_twin(std::uint32_t index) {
  if (auto twin = twins_.extract(index)) {
    Range row{twin.mapped().look.row, 1};
    rows_.free(row);
    data_.free(twin.mapped().data);
    texture_sets_.release(twin.mapped().look.textures);
  }
}

Look MaterialTable::customise(const detail::SceneState& scene, detail::Ref material, const MaterialOverride& changes,
                              std::uint32_t row, gpu::Commands& commands) {
  Look look = this->look(material);
  if (needs_twin(look, changes)) {
    look = twin_of(scene, material.index, commands);
  }
  GpuMaterial factors = rows_[look.row];
  factors.base_color = changes.base_color.value_or(factors.base_color);
  factors.emissive = changes.emissive ? rgb(*changes.emissive) : factors.emissive;
  factors.metallic = changes.metallic.value_or(factors.metallic);
  factors.roughness = changes.roughness.value_or(factors.roughness);
  factors.alpha_cutoff = changes.alpha_cutoff.value_or(factors.alpha_cutoff);
  rows_.set(row, factors);
  look.row = row;
  return overridden(look, changes);
}

void MaterialTable::upload(gpu::Commands& commands) {
  textures_.finish(commands);
  rows_.upload(commands);
  data_.upload(commands);
}

const gpu::BindGroup& MaterialTable::bind_textures(std::uint32_t textures) {
  const std::vector<BoundMap>& set = texture_sets_.key(textures);
  std::vector<gpu::Binding> bindings;
  bindings.reserve(2 * set.size());
  for (const BoundMap& bound : set) {
    bindings.emplace_back(textures_.view(bound.holder, bound.form));
    bindings.emplace_back(cache_.sampler(bound.sampler));
  }
  const Layout& layout = maps_layout(static_cast<std::uint32_t>(set.size()), set.front().form.layered);
  return texture_sets_.value(textures).get(cache_.context(), cache_.layout(layout), bindings);
}

}  // namespace myriad::render
