#include "formats/document/registry.hpp"

#include <fmt/format.h>

#include <myriad/shapes.hpp>

#include "base/fail.hpp"
#include "formats/document/source_map.hpp"
#include "formats/document/spelling.hpp"
#include "formats/text.hpp"
#include "scene/handles.hpp"

namespace myriad {
namespace formats::document {
namespace {

MeshData painted(MeshData mesh, Color color) {
  mesh.colors.assign(mesh.positions.size(), color);
  return mesh;
}

MeshData rainbow_cube() {
  MeshData cube = shapes::box();
  for (const Vec3& corner : cube.positions) {
    cube.colors.push_back({corner.x + 0.5F, corner.y + 0.5F, corner.z + 0.5F});
  }
  return cube;
}

template <class H>
H required(const Assets& assets, Scene& scene, std::string_view name) {
  const H found = Registry::find<H>(assets, scene, name);
  if (!found) {
    throw Error{ErrorCode::invalid_argument,
                unknown_name(detail::Kind<H>::name, name, Registry::nearest<H>(assets, name))};
  }
  return found;
}

void add_built_ins(Assets& assets) {
  assets.add_mesh("cube", rainbow_cube);
  assets.add_mesh("sphere", [] { return painted(shapes::sphere({.segments = 16}), {0.85F, 0.85F, 0.95F}); });
  assets.add_mesh("ground", [] { return shapes::plane({.size = {10, 10}}); });
  assets.add_mesh("plane", [] { return painted(shapes::plane({.size = {5, 5}}), {0.5F, 0.5F, 0.55F}); });
  assets.add_material(std::string{default_material}, {.cull = CullMode::none});
}

}  // namespace

template <class H>
void Registry::add(Assets& assets, const std::string& name, Builder<H> build) {
  if (name.empty() || name == no_asset) {
    fail(ErrorCode::invalid_argument, "a {} cannot be registered as {}: that stands for no {}", detail::Kind<H>::name,
         quote(name), detail::Kind<H>::name);
  }
  if (assets.registry_.use_count() > 1) {
    assets.registry_ = std::make_shared<Registry>(*assets.registry_);
  }
  std::get<Table<H>>(assets.registry_->tables)[name] = std::make_shared<const Builder<H>>(std::move(build));
}

template <class H>
H Registry::find(const Assets& assets, Scene& scene, std::string_view name) {
  const auto entry = table<H>(assets).find(name);
  if (entry == table<H>(assets).end()) {
    return {};
  }
  const std::shared_ptr<const Builder<H>> build = entry->second;
  if (const H built = source_map_of(scene).asset_names<H>().built[build]; built.alive()) {
    return built;
  }
  const H made = (*build)(scene, assets);
  SourceMap& source_map = source_map_of(scene);
  source_map.asset_names<H>().built[build] = made;
  source_map.name(made, {std::string{name}});
  return made;
}

template <class H>
std::string Registry::nearest(const Assets& assets, std::string_view name) {
  std::vector<std::string_view> known;
  for (const auto& entry : table<H>(assets)) {
    known.emplace_back(entry.first);
  }
  return std::string{nearest_name(name, known)};
}

template Mesh Registry::find<Mesh>(const Assets&, Scene&, std::string_view);
template Material Registry::find<Material>(const Assets&, Scene&, std::string_view);
template Texture Registry::find<Texture>(const Assets&, Scene&, std::string_view);
template std::string Registry::nearest<Mesh>(const Assets&, std::string_view);
template std::string Registry::nearest<Material>(const Assets&, std::string_view);
template std::string Registry::nearest<Texture>(const Assets&, std::string_view);

std::string unknown_name(std::string_view kind, std::string_view name, std::string_view nearest) {
  return fmt::format("no {} is named {}{}", kind, quote(name), suggestion(nearest));
}

}  // namespace formats::document

using formats::document::Registry;

// All share the built-ins' builders, so a scene gets one cube whichever of them it is asked through.
Assets::Assets() : registry_{std::make_shared<Registry>()} {
  static const std::shared_ptr<Registry> built_ins = [this] {
    formats::document::add_built_ins(*this);
    return registry_;
  }();
  registry_ = built_ins;
}

void Assets::add_mesh(const std::string& name, std::function<MeshData()> build) {
  Registry::add<Mesh>(*this, name, [name, make = std::move(build)](Scene& scene, const Assets&) {
    return scene.add_mesh(make(), name);
  });
}

void Assets::add_texture(const std::string& name, std::function<Image()> build) {
  Registry::add<Texture>(*this, name, [name, make = std::move(build)](Scene& scene, const Assets&) {
    return scene.add_texture(make(), name);
  });
}

void Assets::add_material(const std::string& name, MaterialDesc desc) {
  add_material(name, [given = std::move(desc)](Scene&, const Assets&) { return given; });
}

void Assets::add_material(const std::string& name, std::function<MaterialDesc(Scene&, const Assets&)> build) {
  Registry::add<Material>(*this, name, [name, make = std::move(build)](Scene& scene, const Assets& assets) {
    MaterialDesc desc = make(scene, assets);
    desc.name = desc.name.empty() ? name : desc.name;
    return scene.add_material(std::move(desc));
  });
}

Mesh Assets::mesh(Scene& scene, std::string_view name) const {
  return formats::document::required<Mesh>(*this, scene, name);
}

Material Assets::material(Scene& scene, std::string_view name) const {
  return formats::document::required<Material>(*this, scene, name);
}

Texture Assets::texture(Scene& scene, std::string_view name) const {
  return formats::document::required<Texture>(*this, scene, name);
}

}  // namespace myriad
