// Meshes, materials, textures, shaders and level groups.
#include "scene/asset_edits.hpp"

#include <algorithm>
#include <cstring>

#include "base/fail.hpp"
#include "geometry/mesh_access.hpp"
#include "geometry/mesh_checks.hpp"
#include "math/texture_formats.hpp"
#include "scene/checks.hpp"
#include "scene/handles.hpp"
#include "scene/part_bounds.hpp"
#include "scene/rig_events.hpp"

namespace myriad {

using namespace detail;

namespace {

template <class Asset>
Ref add_asset(Pool<Asset>& pool, DirtySet& changed, Asset asset) {
  const Ref ref = pool.add(std::move(asset));
  changed.mark(ref.index);
  return ref;
}

template <class H>
void remove_asset(const Scene& owner, const H& handle, DirtySet Changes::* changed) {
  SceneState& scene = Access::state(owner);
  const std::uint32_t index = ref_in(scene, handle).index;
  (scene.*Kind<H>::pool).remove(index);
  (scene.pending.*changed).mark(index);
}

/// An array that grew by doubling has up to as much again to spare. In a large one those pages were never touched, and
/// cost nothing.
template <class Value>
void drop_spare_room(std::vector<Value>& values) {
  constexpr std::size_t most_bytes = 1 << 20;
  if (values.capacity() > values.size() + (values.size() / 8) && values.size() * sizeof(Value) <= most_bytes) {
    values.shrink_to_fit();
  }
}

MeshAsset mesh_asset(MeshData data, std::string name) {
  [](auto&... arrays) { (drop_spare_room(arrays), ...); }(data.positions, data.normals, data.tangents, data.uv0,
                                                          data.uv1, data.colors, data.indices);
  MeshAsset asset{.name = std::move(name),
                  .bounds = geometry::bounds_of(data.positions),
                  .draw_count = static_cast<std::uint32_t>(geometry::corner_count(data))};
  asset.data = std::make_shared<MeshData>(std::move(data));
  return asset;
}

TextureAsset texture_asset(ModelData::Texture given) {
  TextureAsset asset{.name = std::move(given.name),
                     .shape = {.width = given.image.width, .height = given.image.height},
                     .image = std::move(given.image),
                     .encoded = std::move(given.encoded)};
  if (given.data) {
    auto& [format, size, levels] = *given.data;
    asset.shape = {format, size.width, size.height, static_cast<std::uint32_t>(levels.size())};
    asset.levels = std::move(levels);
  }
  return asset;
}

void replace_texture(const Located& texture, ModelData::Texture given) {
  TextureAsset& asset = texture.scene.textures[texture.index];
  TextureAsset replacement = texture_asset(std::move(given));
  replacement.name = asset.name;
  replacement.replaced = true;
  replacement.attribution = asset.attribution;
  asset = std::move(replacement);
  texture.scene.pending.textures.mark(texture.index);
}

void drop_levels(SceneState& scene, std::uint32_t mesh) {
  MeshAsset& asset = scene.meshes[mesh];
  if (!asset.rewritten) {
    asset.rewritten = true;
    asset.levels.reset();
    asset.levels_cooked = false;
    asset.awaited_levels = {};
    scene.pending.mesh_details.mark(mesh);
  }
}

/// Makes the mesh's data safe to write, and returns what it was.
std::shared_ptr<const MeshData> unshare(std::shared_ptr<MeshData>& data) {
  if (data.use_count() > 1) {
    return std::exchange(data, std::make_shared<MeshData>(*data));
  }
  std::atomic_thread_fence(std::memory_order_acquire);  // after the reads of the job that let go of it
  return data;
}

/// The new values may lie in the old data, so keep the result until they are read.
[[nodiscard]] std::shared_ptr<const MeshData> start_rewrite(SceneState& scene, const MeshEdit& edit) {
  drop_levels(scene, edit.mesh);
  scene.pending.add(edit);
  return unshare(scene.meshes[edit.mesh].data);
}

void check_fits(const char* name, std::size_t first, std::size_t count, std::size_t size) {
  if (first > size || count > size - first) {
    fail(ErrorCode::invalid_argument, "cannot update {} {} from number {}: the mesh has {}", count, name, first, size);
  }
}

template <class Value>
void copy_range(std::span<const Value> values, std::vector<Value>& target, std::size_t first) {
  if (!values.empty()) {
    std::memmove(&target[first], values.data(), values.size_bytes());
  }
}

/// Calls `visit(name, new values, the mesh's values)` for each attribute.
template <class Data, class Visit>
void for_each_attribute(const VertexUpdate& update, Data& data, const Visit& visit) {
  visit("positions", update.positions, data.positions);
  visit("normals", update.normals, data.normals);
  visit("tangents", update.tangents, data.tangents);
  visit("uv0", update.uv0, data.uv0);
  visit("uv1", update.uv1, data.uv1);
  visit("colors", update.colors, data.colors);
  visit("custom0", update.custom0, data.custom0);
  visit("custom1", update.custom1, data.custom1);
}

/// Exact bounds cost a pass over the mesh, so that waits until as many vertices have been written as it has.
void grow_bounds(SceneState& scene, std::uint32_t mesh, std::span<const Vec3> moved) {
  MeshAsset& asset = scene.meshes[mesh];
  asset.moved_vertices += moved.size();
  if (asset.moved_vertices >= asset.data->positions.size()) {
    tighten_bounds(scene, mesh);
    return;
  }
  const Bounds before = asset.bounds;
  asset.bounds.include(geometry::bounds_of(moved));
  if (asset.bounds != before) {
    scene.pending.mesh_details.mark(mesh);
  }
}

Bounds bounds_of_users(const Located& asset, Ref ref, Ref AppearanceKey::* named) {
  return bounds_of_parts(asset.scene, [&](std::uint32_t, const AppearanceKey& key) { return key.*named == ref; });
}

}  // namespace

Ref detail::add_mesh(SceneState& scene, MeshData data, std::string name) {
  return add_asset(scene.meshes, scene.pending.meshes, mesh_asset(std::move(data), std::move(name)));
}

Ref detail::add_material(SceneState& scene, MaterialDesc desc) {
  return add_asset(scene.materials, scene.pending.materials, {.desc = std::move(desc)});
}

Ref detail::add_texture(SceneState& scene, ModelData::Texture texture) {
  return add_asset(scene.textures, scene.pending.textures, texture_asset(std::move(texture)));
}

Ref detail::add_levels(SceneState& scene, LevelGroupDesc desc) {
  return add_asset(scene.level_groups, scene.pending.level_groups, {.desc = std::move(desc)});
}

Mesh Scene::add_mesh(MeshData data, std::string name) {
  SceneState& scene = Access::state(*this);
  geometry::validate(data);
  return handle_of<Mesh>(scene, detail::add_mesh(scene, std::move(data), std::move(name)));
}

Material Scene::add_material(MaterialDesc desc) {
  SceneState& scene = Access::state(*this);
  check_material(desc, scene.id);
  return handle_of<Material>(scene, detail::add_material(scene, std::move(desc)));
}

Texture Scene::add_texture(Image image, std::string name) {
  SceneState& scene = Access::state(*this);
  check_image(image);
  return handle_of<Texture>(scene, detail::add_texture(scene, {std::move(name), std::move(image)}));
}

Texture Scene::add_texture(TextureData data, std::string name) {
  SceneState& scene = Access::state(*this);
  check_texture(data);
  return handle_of<Texture>(scene, detail::add_texture(scene, {.name = std::move(name), .data = std::move(data)}));
}

Shader Scene::add_shader(ShaderDesc desc) {
  SceneState& scene = Access::state(*this);
  check_shader(desc);
  return handle_of<Shader>(scene, add_asset(scene.shaders, scene.pending.shaders, {std::move(desc)}));
}

LevelGroup Scene::add_levels(LevelGroupDesc desc) {
  SceneState& scene = Access::state(*this);
  check_level_order(desc);
  for (std::size_t index = 0; index < desc.levels.size(); ++index) {
    inside("levels", index, [&] {
      ref_in(scene, desc.levels[index].mesh);
      optional_ref_in(scene, desc.levels[index].material);
    });
  }
  return handle_of<LevelGroup>(scene, detail::add_levels(scene, std::move(desc)));
}

void Scene::remove(Mesh mesh) {
  remove_asset(*this, mesh, &Changes::meshes);
  mesh_changed(Access::state(*this), Access::ref(mesh).index);
}

void Scene::remove(Material material) { remove_asset(*this, material, &Changes::materials); }
void Scene::remove(LevelGroup levels) { remove_asset(*this, levels, &Changes::level_groups); }
void Scene::remove(Texture texture) { remove_asset(*this, texture, &Changes::textures); }
void Scene::remove(Shader shader) { remove_asset(*this, shader, &Changes::shaders); }

bool Mesh::alive() const { return is_alive(*this); }
std::string Mesh::name() const { return asset_of(*this).name; }
const MeshData& Mesh::data() const { return asset_of(*this).whole_data(); }
Usage Mesh::usage() const { return asset_of(*this).usage; }
std::size_t Mesh::draw_count() const { return asset_of(*this).draw_count; }
Bounds Mesh::users_bounds() const { return bounds_of_users(locate(*this), Access::ref(*this), &AppearanceKey::mesh); }

Bounds Mesh::bounds() const {
  const auto [scene, mesh] = locate(*this);
  tighten_bounds(scene, mesh);
  return scene.meshes[mesh].bounds;
}

void Mesh::set(MeshData data) const {
  const auto [scene, mesh] = locate(*this);
  geometry::validate(data);
  MeshAsset& asset = scene.meshes[mesh];
  MeshAsset replacement = mesh_asset(std::move(data), asset.name);
  replacement.replaced = true;
  replacement.usage = asset.usage;
  replacement.properties = asset.properties;
  replacement.attribution = asset.attribution;
  asset = std::move(replacement);
  scene.pending.meshes.mark(mesh);
  mesh_changed(scene, mesh);
}

void Mesh::set_attribute(const std::string& name, std::optional<Attribute> attribute) const {
  MeshAsset& asset = asset_of(*this);
  if (attribute) {
    geometry::validate(name, *attribute, data().positions.size());
  } else if (!data().attributes.contains(name)) {
    return;
  }
  const auto old_data = unshare(asset.data);  // `name` may lie in it
  if (attribute) {
    asset.data->attributes[name] = *std::move(attribute);
  } else {
    asset.data->attributes.erase(asset.data->attributes.find(name));
  }
  asset.replaced = true;
}

void Mesh::update_vertices(const VertexUpdate& update) const {
  const auto [scene, mesh] = locate(*this);
  MeshAsset& asset = scene.meshes[mesh];
  std::size_t count = 0;
  for_each_attribute(update, data(), [&](const char* name, auto values, const auto& target) {
    if (!values.empty()) {
      check_fits(name, update.first, values.size(), target.size());
      check_components(name, std::as_bytes(values), sizeof(values[0]));
      count = std::max(count, values.size());
    }
  });
  if (count == 0) {
    return;
  }
  const auto old_data = start_rewrite(scene, {mesh, MeshEdit::Kind::vertices, static_cast<std::uint32_t>(update.first),
                                              static_cast<std::uint32_t>(count)});
  for_each_attribute(update, *asset.data,
                     [&](const char*, auto values, auto& target) { copy_range(values, target, update.first); });
  if (!update.positions.empty()) {
    mesh_changed(scene, mesh);
  }
  grow_bounds(scene, mesh, std::span{asset.data->positions}.subspan(update.first, update.positions.size()));
}

void Mesh::update_indices(std::size_t first, std::span<const std::uint32_t> indices) const {
  const auto [scene, mesh] = locate(*this);
  MeshAsset& asset = scene.meshes[mesh];
  if (indices.empty()) {
    return;
  }
  check_fits("indices", first, indices.size(), data().indices.size());
  check_indices(indices, asset.data->positions.size());
  const auto old_data = start_rewrite(scene, {mesh, MeshEdit::Kind::indices, static_cast<std::uint32_t>(first),
                                              static_cast<std::uint32_t>(indices.size())});
  copy_range(indices, asset.data->indices, first);
}

void Mesh::set_draw_count(std::size_t count) const {
  const auto [scene, mesh] = locate(*this);
  MeshAsset& asset = scene.meshes[mesh];
  if (const std::size_t corners = geometry::corner_count(data()); count > corners) {
    fail(ErrorCode::invalid_argument, "the draw count is {}, but the mesh has only {}", count, corners);
  }
  if (count != asset.draw_count) {
    drop_levels(scene, mesh);
    asset.draw_count = static_cast<std::uint32_t>(count);
    scene.pending.mesh_details.mark(mesh);
  }
}

bool Material::alive() const { return is_alive(*this); }
MaterialDesc Material::desc() const { return asset_of(*this).desc; }
Usage Material::usage() const { return asset_of(*this).usage; }

Bounds Material::users_bounds() const {
  return bounds_of_users(locate(*this), Access::ref(*this), &AppearanceKey::material);
}

void Material::set(MaterialDesc desc) const {
  const auto [scene, material] = locate(*this);
  check_material(desc, scene.id);
  scene.materials[material].desc = std::move(desc);
  scene.pending.materials.mark(material);
}

bool Texture::alive() const { return is_alive(*this); }
std::string Texture::name() const { return asset_of(*this).name; }
Size Texture::size() const { return asset_of(*this).shape.size(); }
TextureFormat Texture::format() const { return asset_of(*this).shape.format; }

const Image& Texture::image() const {
  const TextureAsset& asset = asset_of(*this);
  if (asset.level(0).size() != asset.image.pixels.size() * sizeof(Rgba8)) {
    fail(ErrorCode::invalid_argument, "the texture \"{}\" was given as a TextureData in {}; Texture::data returns that",
         asset.name, to_string(asset.shape.format));
  }
  return asset.image;
}

TextureData Texture::data() const {
  const TextureAsset& asset = asset_of(*this);
  TextureData data{asset.shape.format, asset.shape.size()};
  for (std::uint32_t index = 0; index < asset.shape.levels; ++index) {
    const std::span<const std::byte> bytes = asset.level(index);
    data.levels.emplace_back(bytes.begin(), bytes.end());
  }
  return data;
}

void Texture::set(Image image) const {
  const Located texture = locate(*this);
  check_image(image);
  replace_texture(texture, {.image = std::move(image)});
}

void Texture::set(TextureData data) const {
  const Located texture = locate(*this);
  check_texture(data);
  replace_texture(texture, {.data = std::move(data)});
}

bool Shader::alive() const { return is_alive(*this); }
ShaderDesc Shader::desc() const { return asset_of(*this).desc; }

void Shader::set(ShaderDesc desc) const {
  const auto [scene, shader] = locate(*this);
  check_shader(desc);
  scene.shaders[shader].desc = std::move(desc);
  scene.pending.shaders.mark(shader);
}

bool LevelGroup::alive() const { return is_alive(*this); }
LevelGroupDesc LevelGroup::desc() const { return asset_of(*this).desc; }

}  // namespace myriad
