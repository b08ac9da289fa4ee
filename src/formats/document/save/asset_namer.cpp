#include "formats/document/save/asset_namer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/text.hpp"
#include "scene/handles.hpp"

namespace myriad::formats::document {
namespace {

using detail::asset_of;

bool is_as_added(const SourceMap&, Mesh mesh) {
  return mesh.alive() && !asset_of(mesh).replaced && !asset_of(mesh).rewritten;
}

bool is_as_added(const SourceMap&, Texture texture) { return texture.alive() && !asset_of(texture).replaced; }

/// Whether its textures and its shader are still what its name would give.
bool keeps_shader_and_textures(const SourceMap& source_map, const SourceMap::Original& original) {
  const auto is_same_shader = [&](const ShaderDesc& now) {
    return now.wgsl == original.shader->wgsl && now.max_displacement == original.shader->max_displacement;
  };
  return (!original.shader || (original.desc.shader.alive() && is_same_shader(original.desc.shader.desc()))) &&
         std::ranges::all_of(material_maps, [&](auto map) {
           const Texture texture = (original.desc.*map).texture;
           return !texture || is_as_added(source_map, texture);
         });
}

bool is_as_added(const SourceMap& source_map, Material material) {
  const auto original = source_map.originals.find(material);
  return material.alive() && original != source_map.originals.end() &&
         original->second.desc == asset_of(material).desc && keeps_shader_and_textures(source_map, original->second);
}

template <class H>
const std::string& name_in_scene(H asset) {
  if constexpr (std::same_as<H, Material>) {
    return asset_of(asset).desc.name;
  } else {
    return asset_of(asset).name;
  }
}

}  // namespace

AssetNamer::AssetNamer(const Scene& scene, Destination& destination, std::vector<std::string>& warnings)
    : scene_{scene}, source_map_{source_map_of(scene)}, destination_{destination}, warnings_{warnings} {
  companions_.push_back({GlbBuilder{scene.options(), warnings}});
}

bool AssetNamer::is_unchanged(Model model, const SourceMap::ModelName& name) const {
  const auto all_as_added = [&](const auto& assets) {
    return std::ranges::all_of(assets, [&](auto asset) { return is_as_added(source_map_, asset); });
  };
  return name.clips == model.clips().size() && !asset_of(model).attribution->edited && all_as_added(model.meshes()) &&
         all_as_added(model.materials()) && all_as_added(model.textures());
}

void AssetNamer::use(Model model) {
  if (models_.contains(model)) {
    return;
  }
  const auto known = source_map_.models.find(model);
  const SourceMap::ModelName* given = known != source_map_.models.end() ? &known->second : nullptr;
  const bool from_companion = given != nullptr && companion_stem(given->name);
  const bool unchanged = given != nullptr && is_unchanged(model, *given);
  if (unchanged && !from_companion && destination_.reaches(given->files.get(), given->name)) {
    models_[model] = given->name;
    return;
  }
  if (given != nullptr && !from_companion && !unchanged) {
    warnings_.push_back(fmt::format("the model {} was edited, so it is saved as a copy, and no longer follows its file",
                                    quote(given->name)));
  }
  Companion& companion = companions_.emplace_back(GlbBuilder{model, warnings_});
  companion.unchanged = unchanged && from_companion ? read_companion(*given->files, given->name) : std::nullopt;
  models_[model] = &companion;
  const auto own = [&]<class H>(const std::vector<H>& assets) {
    for (const H asset : assets) {
      std::get<std::unordered_map<H, Companion*>>(owners_)[asset] = &companion;
    }
  };
  own(model.meshes());
  own(model.materials());
  own(model.textures());
}

void AssetNamer::finish_packing(const std::shared_ptr<JobRunner>& jobs) {
  for (Companion& companion : companions_) {
    if (&companion != &companions_.front() || !companion.builder.empty()) {
      companion.name = destination_.add_companion(
          companion.unchanged ? *std::move(companion.unchanged) : companion.builder.take_glb(jobs), ".glb");
    }
  }
}

template <class H>
const AssetName* AssetNamer::given_name(H asset) {
  const auto& names = source_map_.asset_names<H>().names;
  const auto found = names.find(asset);
  const bool lasts = found != names.end() && !std::get<std::unordered_map<H, Companion*>>(owners_).contains(asset) &&
                     destination_.reaches(found->second.files.get(), found->second.name);
  return lasts ? &found->second : nullptr;
}

template <class H>
std::string AssetNamer::name(H asset) {
  if (!asset.alive()) {
    return std::string{no_asset};
  }
  if (const AssetName* given = given_name(asset); given != nullptr && is_as_added(source_map_, asset)) {
    return given->name;
  }
  if (!packing_) {
    return {};
  }
  const auto& owners = std::get<std::unordered_map<H, Companion*>>(owners_);
  const auto owner = owners.find(asset);
  Companion& companion = owner != owners.end() ? *owner->second : companions_.front();
  const GlbBuilder::Index index = companion.builder.add(asset);
  return companion.name.empty() ? "" : entry_name<H>(companion.name, index);
}

std::string AssetNamer::texture(Texture texture) { return name(texture); }

std::string AssetNamer::model(Model model) const {
  const auto& entry = models_.at(model);
  return entry.index() == 0 ? std::get<std::string>(entry) : std::get<Companion*>(entry)->name;
}

const AssetNamer::BaseAndSurface& AssetNamer::with_surface(Material material) {
  if (const auto known = with_surface_.find(material); known != with_surface_.end()) {
    return known->second;
  }
  static const MaterialDesc matte_white;
  const MaterialDesc& now = material ? asset_of(material).desc : matte_white;
  const auto derived = source_map_.derived.find(material);
  const Material base = derived != source_map_.derived.end() ? derived->second.base : material;
  const MaterialDesc* original = base ? nullptr : &matte_white;
  const bool by_old_name =
      base && given_name(base) != nullptr && keeps_shader_and_textures(source_map_, source_map_.originals.at(base));
  if (by_old_name) {
    original = &source_map_.originals.at(base).desc;
  } else if (base.alive() && std::get<1>(owners_).contains(base)) {
    original = &asset_of(base).desc;
  }
  if (original != nullptr) {
    const Surface between = Surface::between(*original, now);
    for (const Surface& surface : {derived != source_map_.derived.end() ? derived->second.surface : between, between}) {
      if (surface.applied_to(*original) == now) {
        return with_surface_[material] = {base, surface, by_old_name};
      }
    }
  }
  return with_surface_[material] = {material, Surface::between(now, now)};
}

PartRecord AssetNamer::part_record(const Part& part, std::string material) {
  if (!part.levels) {
    return {name(part.mesh), std::move(material)};
  }
  const LevelGroupDesc& desc = asset_of(part.levels).desc;
  PartRecord record{name(desc.levels.front().mesh), std::move(material), {}, desc.metric, desc.hysteresis};
  for (const Level& level : desc.levels) {
    record.levels.push_back({name(level.mesh), name(level.material), level.limit});
  }
  return record;
}

std::size_t AssetNamer::name_parts(const NodeTree& node, Record& record) {
  std::size_t left_out = 0;
  const auto add = [&](const Part& part) {
    if ((part.material && !part.material.alive()) || !(part.levels ? is_whole(part.levels) : part.mesh.alive())) {
      ++left_out;
    } else if (!record.parts.empty()) {
      record.parts.push_back(part_record(part, name(part.material)));
    } else {
      const BaseAndSurface& first = with_surface(part.material);
      record.parts.push_back(part_record(part, first.by_old_name ? given_name(first.base)->name : name(first.base)));
      record.surface = first.surface;
    }
  };
  if (node.mesh || node.levels) {
    add({node.mesh, node.material, node.levels});
  }
  std::ranges::for_each(node.more_parts, add);
  return left_out;
}

void AssetNamer::name_player(const detail::RigAsset& asset, PlayerRecord& record) {
  if (asset.model) {
    record.file = model(detail::handle_of<Model>(detail::Access::state(scene_), asset.model));
  } else if (packing_) {
    const GlbBuilder::Share share = companions_.front().builder.add(asset);
    record.file = companions_.front().name;
    record.nodes = share.nodes;
    record.clips = share.clips;
  }
}

std::vector<ShaderRecord> AssetNamer::shaders() const {
  std::vector<ShaderRecord> records;
  std::unordered_map<Shader, std::size_t> places;
  for (const Companion& companion : companions_) {
    for (const auto& [material, shader] : companion.builder.shaders()) {
      const auto [place, is_new] = places.try_emplace(shader, records.size());
      if (is_new) {
        records.push_back({shader.desc()});
      }
      records[place->second].materials.push_back(entry_name<Material>(companion.name, material));
    }
  }
  return records;
}

std::vector<std::string> AssetNamer::turned_models() const {
  std::vector<std::string> files;
  for (const Companion& companion : companions_) {
    if (companion.builder.is_turned()) {
      files.push_back(companion.name);
    }
  }
  return files;
}

template <class H>
void AssetNamer::warn_of_unused(const std::vector<H>& assets) {
  std::vector<H> unused;
  for (const H asset : assets) {
    bool is_saved = source_map_.asset_names<H>().names.contains(asset) && is_as_added(source_map_, asset);
    if constexpr (std::same_as<H, Material>) {
      is_saved = is_saved || source_map_.derived.contains(asset) || with_surface_.contains(asset);
    }
    if (!is_saved && !std::get<std::unordered_map<H, Companion*>>(owners_).contains(asset) &&
        !companions_.front().builder.holds(asset)) {
      unused.push_back(asset);
    }
  }
  if (!unused.empty()) {
    warnings_.push_back(fmt::format("the {} {}{} is not saved, as no saved node uses it", detail::Kind<H>::name,
                                    quote(name_in_scene(unused.front())),
                                    unused.size() > 1 ? fmt::format(" (and {} more)", unused.size() - 1) : ""));
  }
}

void AssetNamer::warn_of_unused() {
  warn_of_unused(scene_.meshes());
  warn_of_unused(scene_.materials());
  warn_of_unused(scene_.textures());

  const detail::SceneState& state = detail::Access::state(scene_);
  std::set<std::uint32_t> groups;
  std::set<std::uint32_t> shaders;
  state.level_groups.for_each([&](std::uint32_t index) {
    if (state.level_groups[index].usage.users == 0) {
      groups.insert(index);
    }
  });
  state.models.for_each([&](std::uint32_t index) {
    for (const detail::Ref group : state.models[index].level_groups) {
      groups.erase(group.index);
    }
  });
  state.shaders.for_each([&](std::uint32_t index) { shaders.insert(index); });
  state.materials.for_each(
      [&](std::uint32_t index) { shaders.erase(detail::Access::ref(state.materials[index].desc.shader).index); });
  for (const auto& [kind, count] : {std::pair{"level groups", groups.size()}, {"shaders", shaders.size()}}) {
    if (count != 0) {
      warnings_.push_back(fmt::format("{} that nothing uses are not saved: there are {}", kind, count));
    }
  }
}

}  // namespace myriad::formats::document
