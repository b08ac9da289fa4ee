// What every step of the writer adds its JSON and its bytes to.
#include "base/fail.hpp"
#include "formats/export/output.hpp"
#include "formats/gltf/glb.hpp"
#include "formats/gltf/metadata.hpp"
#include "formats/gltf/rewrite.hpp"
#include "formats/gltf/textures.hpp"

namespace myriad::formats::saved {

std::size_t Output::add(const char* list, Tree entry) {
  Tree& entries = root[list];
  entries.push_back(std::move(entry));
  return entries.size() - 1;
}

std::size_t Output::share(const char* list, const Tree& entry) {
  const auto [known, is_new] = shared_.try_emplace({list, entry});
  if (is_new) {
    known->second = add(list, entry);
  }
  return known->second;
}

Tree& Output::extension(Tree& object, std::string_view name) {
  extensions_.insert(name);
  return *object["extensions"].emplace(name, Tree::object()).first;
}

std::size_t Output::share_texture(std::size_t image, std::size_t sampler) {
  Tree texture{{"sampler", sampler}};
  if (root["images"][image]["mimeType"] == "image/webp") {
    extension(texture, gltf::webp_extension)["source"] = image;
    root["extensionsRequired"] = Tree::array({gltf::webp_extension});
  } else {
    texture["source"] = image;
  }
  return share("textures", texture);
}

void Output::extend(Tree& object, Tree value) {
  if (!value.empty()) {
    extension(object, extension_name) = std::move(value);
  }
}

std::size_t Output::add_view(ByteSpan bytes, Use use) {
  Tree view{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
  if (use != Use::other) {
    view["target"] = use;
  }
  append(binary_, bytes);
  binary_.resize(gltf::padded(binary_.size()));
  return add("bufferViews", std::move(view));
}

std::size_t Output::add_accessor(ByteSpan bytes, std::size_t count, std::string_view type, gltf::Component component,
                                 Use use) {
  Tree accessor{{"type", type}, {"componentType", component}, {"count", count}};
  if (!bytes.empty()) {
    accessor["bufferView"] = add_view(bytes, use);
  }
  return add("accessors", std::move(accessor));
}

std::size_t Output::add_indices(std::span<const std::uint32_t> indices) {
  const auto [component, bytes] = gltf::pack_indices(indices);
  return add_accessor(bytes, indices.size(), "SCALAR", component, Use::indices);
}

void Output::set_range(std::size_t accessor, Tree min, Tree max) {
  root["accessors"][accessor]["min"] = std::move(min);
  root["accessors"][accessor]["max"] = std::move(max);
}

Bytes Output::finish() {
  root["asset"].update({{"version", "2.0"}, {"generator", "Myriad"}});
  root["extensionsUsed"] = extensions_;
  if (!binary_.empty()) {
    add("buffers", {{"byteLength", binary_.size()}});
  }
  try {
    const std::string text = root.dump();
    return gltf::join_chunks({text, binary_.empty() ? std::nullopt : std::optional<ByteSpan>{binary_}});
  } catch (const Tree::type_error& error) {
    fail(ErrorCode::invalid_argument, "one of the model's names is not UTF-8: {}", error.what());
  }
}

void set_name(Tree& object, const std::string& name) {
  if (!name.empty()) {
    object["name"] = name;
  }
}

void set_extras(Tree& object, const Properties& properties) {
  const PropertyValue* bare = properties.size() == 1 ? properties.find(gltf::bare_extras_key) : nullptr;
  if (bare != nullptr && !bare->is_null() && !std::holds_alternative<Properties>(bare->variant())) {
    object["extras"] = Tree::parse(bare->json());
  } else if (!properties.empty()) {
    object["extras"] = Tree::parse(properties.json());
  }
}

void move_extras(Properties& properties, std::string_view key, Tree& object) {
  if (const PropertyValue value = properties[key]; !value.is_null() && value != Properties{}) {
    object["extras"] = Tree::parse(value.json());
    properties.erase(key);
  }
}

}  // namespace myriad::formats::saved
