// The user's own values on nodes, meshes, materials and models.
#include <set>

#include "scene/handles.hpp"

namespace myriad {

using namespace detail;

namespace {

template <class H>
void set_one(const H& owner, std::string key, PropertyValue value) {
  Properties changed = owner.properties();
  changed.set(std::move(key), std::move(value));
  owner.set_properties(std::move(changed));
}

/// With no `wanted` value, any will do.
std::vector<Node> nodes_with(const SceneState& scene, std::string_view key, const PropertyValue* wanted) {
  std::vector<Node> found;
  for (std::uint32_t slot = 0; slot < scene.nodes.properties.size(); ++slot) {
    const PropertyValue* value = scene.nodes.properties[slot].find(key);
    if (value != nullptr && (wanted == nullptr || *value == *wanted)) {
      found.push_back(node_at(scene, slot));
    }
  }
  return found;
}

}  // namespace

Properties Node::properties() const { return column_value(*this, &NodeTable::properties); }

void Node::set_properties(Properties properties) const {
  const auto [scene, slot] = locate(*this);
  if (properties.empty()) {
    scene.nodes.properties.reset(slot);
  } else {
    scene.nodes.properties.edit(slot) = std::move(properties);
  }
}

Properties Mesh::properties() const { return asset_of(*this).properties; }

void Mesh::set_properties(Properties properties) const {
  MeshAsset& asset = asset_of(*this);
  asset.replaced = asset.replaced || properties != asset.properties;
  asset.properties = std::move(properties);
}

Properties Material::properties() const { return asset_of(*this).desc.properties; }
void Material::set_properties(Properties properties) const { asset_of(*this).desc.properties = std::move(properties); }

std::string Model::copyright() const { return asset_of(*this).attribution->copyright; }
Properties Model::properties() const { return asset_of(*this).attribution->properties; }

void Model::set_properties(Properties properties) const {
  Attribution& attribution = *asset_of(*this).attribution;
  attribution.edited = attribution.edited || properties != attribution.properties;
  attribution.properties = std::move(properties);
}

PropertyValue Node::property(std::string_view key) const { return properties()[key]; }
PropertyValue Mesh::property(std::string_view key) const { return properties()[key]; }
PropertyValue Material::property(std::string_view key) const { return properties()[key]; }
PropertyValue Model::property(std::string_view key) const { return properties()[key]; }

void Node::set_property(std::string key, PropertyValue value) const {
  set_one(*this, std::move(key), std::move(value));
}
void Mesh::set_property(std::string key, PropertyValue value) const {
  set_one(*this, std::move(key), std::move(value));
}
void Material::set_property(std::string key, PropertyValue value) const {
  set_one(*this, std::move(key), std::move(value));
}
void Model::set_property(std::string key, PropertyValue value) const {
  set_one(*this, std::move(key), std::move(value));
}

std::vector<std::string> Scene::copyrights() const {
  const SceneState& scene = Access::state(*this);
  std::set<std::string_view> found;
  const auto search = [&](const auto& pool) {
    pool.for_each([&](std::uint32_t index) {
      if (const auto& source = pool[index].attribution; source && !source->copyright.empty()) {
        found.insert(source->copyright);
      }
    });
  };
  search(scene.models);
  search(scene.meshes);
  search(scene.materials);
  search(scene.textures);
  return {found.begin(), found.end()};
}

std::vector<Node> Scene::find_by_property(std::string_view key) const {
  return nodes_with(Access::state(*this), key, nullptr);
}

std::vector<Node> Scene::find_by_property(std::string_view key, const PropertyValue& value) const {
  return nodes_with(Access::state(*this), key, &value);
}

}  // namespace myriad
