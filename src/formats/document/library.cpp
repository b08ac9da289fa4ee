#include "formats/document/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <myriad/shapes.hpp>

#include "formats/document/registry.hpp"
#include "scene/handles.hpp"
#include "scene/rigs/rig_asset.hpp"
#include "scene/units.hpp"

namespace myriad::formats::document {
namespace {

/// A material takes over a kilobyte, so past this many, nodes take overrides.
constexpr std::size_t many_materials = 4096;
constexpr std::size_t most_placeholders = 10'000;
constexpr Color placeholder_color{0.8F, 0.25F, 0.7F};

Image soft_dot() {
  constexpr std::uint32_t side = 32;
  Image dot = Image::filled({side, side});
  for (std::uint32_t y = 0; y < side; ++y) {
    for (std::uint32_t x = 0; x < side; ++x) {
      const Vec2 offset = ((Vec2{x, y} + 0.5F) * (2.0F / side)) - 1.0F;
      const float fall = std::max(1 - glm::dot(offset, offset), 0.0F);
      dot.at(x, y) = {255, 255, 255, static_cast<std::uint8_t>(255 * fall * fall)};
    }
  }
  return dot;
}

template <class H>
H stand_in(Scene& scene, const std::string& name) {
  if constexpr (std::same_as<H, Mesh>) {
    MeshData box = shapes::box();
    box.colors.assign(box.positions.size(), placeholder_color);
    return scene.add_mesh(std::move(box), name);
  } else if constexpr (std::same_as<H, Material>) {
    return scene.add_material({.name = name, .base_color = placeholder_color, .cull = CullMode::none});
  } else {
    return scene.add_texture(soft_dot(), name);
  }
}

template <class H>
const std::vector<detail::Ref>& entries_of(const detail::ModelAsset& model) {
  return std::same_as<H, Mesh> ? model.meshes : std::same_as<H, Material> ? model.materials : model.textures;
}

}  // namespace

Library::Library(Scene& scene, const Contents& contents, bool owned, const OpenOptions& options, Reading& reading,
                 AddedAssets& added)
    : scene_{scene},
      contents_{contents},
      owned_{owned},
      options_{options},
      reading_{reading},
      added_{added},
      source_map_{source_map_of(scene)} {}

template <class Data>
Data Library::take(const Fetched<Data>& fetched) const {
  if (owned_) {
    return std::move(const_cast<Data&>(std::get<Data>(fetched)));
  }
  return std::get<Data>(fetched);
}

Model Library::model(const std::string& path, Json place, bool as_model) {
  const std::string normal = normal_path(path);
  AddedModel& added = models_[normal];
  added.has_copies = added.has_copies || as_model;
  if (added.model) {
    return added.model;
  }
  const auto found = contents_.models.find(normal);
  if (found == contents_.models.end() || found->second.index() != 0) {
    place.fail(ErrorCode::io, "{}",
               found == contents_.models.end() ? quote(path) + " was not read with the document"
                                               : std::get<std::string>(found->second));
  }
  ModelData data = take(found->second);
  for (const std::string& warning : data.warnings) {
    reading_.warn({}, warning);
  }
  const bool is_turned = contents_.turned_models.contains(normal);
  const UpAxis up = (contents_.up == UpAxis::y) != is_turned ? UpAxis::y : UpAxis::z;
  const double scale = data.metres_per_unit / contents_.metres_per_unit;
  const std::optional<detail::Conversion> to_document = detail::conversion(data.up, up, scale);
  added.model = scene_.add_model(std::move(data));
  added_.add(added.model);
  if (up == scene_.options().up && contents_.metres_per_unit == scene_.options().metres_per_unit) {
    source_map_.name_model(added.model, {normal, contents_.document->files});
  } else {
    // The node above the document converts the rest of the way. The model is then no longer what its name gives.
    detail::check_range("the model's unit, over the document's,", scale, 0, detail::largest_float);
    detail::ModelAsset& asset = detail::asset_of(added.model);
    asset.tree.conversion = to_document;
    asset.rig->copy_from_model = to_document.value_or(detail::Conversion{}).matrix();
  }
  return added.model;
}

Model Library::whole_model(const std::string& mesh_name) {
  if (contents_.models.empty() || !is_model_name(mesh_name) ||
      Registry::table<Mesh>(options_.assets).contains(mesh_name)) {
    return {};
  }
  const auto found = contents_.models.find(normal_path(mesh_name));
  return found != contents_.models.end() && found->second.index() == 0 ? model(mesh_name, {}, true) : Model{};
}

Texture Library::image_file(const std::string& name, Json place) {
  const auto found = contents_.images.find(normal_path(name));
  if (found == contents_.images.end()) {
    return {};
  }
  if (name != found->first) {
    return asset<Texture>(found->first, place, "");
  }
  const std::string* fault = std::get_if<std::string>(&found->second);
  if (fault != nullptr) {
    reading_.warn(place, *fault + "; a soft dot stands in");
  }
  const Texture texture = scene_.add_texture(fault != nullptr ? soft_dot() : take(found->second), name);
  added_.textures.push_back(texture);
  source_map_.name(texture, {name, fault != nullptr ? nullptr : contents_.document->files});
  return texture;
}

template <class H>
H Library::from_file(const std::string& name, Json place) {
  const std::optional<ModelEntry> entry = parse_entry(name, entry_prefix<H>);
  if (!entry) {
    if constexpr (std::same_as<H, Texture>) {
      return image_file(name, place);
    } else {
      return {};
    }
  }
  if (const auto found = contents_.models.find(normal_path(entry->file));
      options_.placeholders && found != contents_.models.end() && found->second.index() != 0) {
    return {};
  }
  const Model owner = model(entry->file, place, false);
  const std::vector<detail::Ref>& entries = entries_of<H>(detail::asset_of(owner));
  if (entry->index >= entries.size()) {
    place.fail("{} has no {} {}: it has {}", quote(entry->file), detail::Kind<H>::name, entry->index, entries.size());
  }
  return detail::handle_of<H>(detail::Access::state(scene_), entries[entry->index]);
}

template <class H>
H Library::placeholder(const std::string& name, Json place) {
  const std::string nearest = Registry::nearest<H>(options_.assets, name);
  const std::string message = unknown_name(detail::Kind<H>::name, name, nearest);
  if (!options_.placeholders) {
    place.fail("{}; register it, or allow stand-ins with --placeholders (OpenOptions::placeholders)", message);
  }
  if (unknown_.size() == most_placeholders) {
    place.fail(ErrorCode::limit, "more than {} names are unknown", most_placeholders);
  }
  reading_.warn(place, message + "; a placeholder stands in");
  unknown_.push_back({std::string{detail::Kind<H>::name}, name, paths_.path_of(place), nearest});
  const H made = stand_in<H>(scene_, name);
  std::get<std::vector<H>&>(std::tie(added_.meshes, added_.materials, added_.textures)).push_back(made);
  source_map_.name(made, {name});
  return made;
}

template <class H>
H Library::asset(const std::string& name, Json owner, std::string_view key) {
  auto& known = std::get<std::unordered_map<std::string, H>>(by_name_);
  if (const auto found = known.find(name); found != known.end()) {
    return found->second;
  }
  H made;
  if (name != no_asset || std::same_as<H, Mesh>) {
    const Json member = owner.find(key);
    const Json place = member ? member : owner;
    made = Registry::find<H>(options_.assets, scene_, name);
    made = made ? made : from_file<H>(name, place);
    made = made ? made : placeholder<H>(name, place);
  }
  return known[name] = made;
}

template Material Library::asset<Material>(const std::string&, Json, std::string_view);
template Texture Library::asset<Texture>(const std::string&, Json, std::string_view);

Part Library::part(const PartRecord& record, Json owner) {
  if (record.levels.empty()) {
    return {asset<Mesh>(record.mesh, owner, "mesh"), asset<Material>(record.material, owner, "material")};
  }
  LevelGroup& group = groups_[{record.metric, record.hysteresis, record.levels}];
  if (!group) {
    LevelGroupDesc desc{.metric = record.metric, .hysteresis = record.hysteresis};
    for (const PartRecord::Level& level : record.levels) {
      desc.levels.push_back(
          {asset<Mesh>(level.mesh, owner, added_key), asset<Material>(level.material, owner, added_key), level.limit});
    }
    group = added_.level_groups.emplace_back(scene_.add_levels(std::move(desc)));
  }
  return {{}, asset<Material>(record.material, owner, "material"), group};
}

Material Library::with_surface(Material base, const Surface& surface) {
  const auto [entry, is_new] = with_surface_.try_emplace({base, surface}, base);
  if (is_new) {
    const MaterialDesc desc = base ? base.desc() : MaterialDesc{};
    if (surface != Surface::between(desc, desc)) {
      entry->second = added_.materials.emplace_back(scene_.add_material(surface.applied_to(desc)));
      source_map_.derived[entry->second] = {base, surface};
    }
  }
  return entry->second;
}

bool Library::exceeds_material_limit(Material base, const Surface& surface) const {
  return with_surface_.size() >= many_materials && !with_surface_.contains({base, surface});
}

Panorama Library::panorama(const std::string& path, Json place) {
  const auto found = contents_.panoramas.find(normal_path(path));
  if (found != contents_.panoramas.end() && found->second.index() == 0) {
    return std::get<Panorama>(found->second);
  }
  const std::string fault =
      found != contents_.panoramas.end() ? std::get<std::string>(found->second) : "no file is named";
  reading_.warn(place, fault + "; plain grey stands in");
  return Panorama::equirectangular(HdrImage::filled({2, 1}, Vec3{0.2F}));
}

std::vector<UnknownAsset> Library::finish() {
  for (const auto& [path, added] : models_) {
    if (added.model && !added.has_copies && companion_stem(path)) {
      const auto [scene, index] = detail::locate(added.model);
      scene.models.remove(index);
    }
  }
  return std::move(unknown_);
}

}  // namespace myriad::formats::document
