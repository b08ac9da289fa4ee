#include "formats/gltf/rewrite.hpp"

#include <algorithm>

#include "formats/gltf/compression.hpp"
#include "formats/images.hpp"

namespace myriad::formats::gltf {
namespace {

constexpr int vertex_target = 34962;
constexpr int index_target = 34963;

/// A copy that can be edited. Using one takes stack for each level of nesting.
nlohmann::json tree_of(Json json) {
  nlohmann::json parsed = nlohmann::json::parse(json.source(), nullptr, false);
  if (parsed.is_discarded()) {
    json.fail("cannot be rewritten: its JSON has a number that is too large, or half of a \\u pair");
  }
  return parsed;
}

}  // namespace

std::pair<Component, Bytes> pack_indices(std::span<const std::uint32_t> indices) {
  // A type's highest value means "restart" to graphics APIs, so glTF forbids it.
  const Component component = std::ranges::max(indices) < 0xffff ? Component::u16 : Component::u32;
  const std::size_t size = size_of(component);
  Bytes bytes(indices.size() * size);
  for (std::size_t index = 0; index < indices.size(); ++index) {
    std::memcpy(&bytes[index * size], &indices[index], size);
  }
  return {component, std::move(bytes)};
}

Rewrite::Rewrite(Document& source)
    : source_{source}, json_(tree_of(source.root())), replaced_(source["accessors"].size()) {
  for (const Json view : source["bufferViews"].items()) {
    const bool has_data = source.buffer_has_data(view["buffer"].index_in(source["buffers"]));
    contents_.push_back(has_data ? std::optional{source.range(view)} : std::nullopt);
  }
}

Json Rewrite::user_of(Json accessor, Role role) {
  return role == Role::elements ? accessor : accessor["sparse"][role == Role::sparse_indices ? "indices" : "values"];
}

nlohmann::json& Rewrite::user_of(std::size_t accessor, Role role) {
  nlohmann::json& json = json_["accessors"][accessor];
  return role == Role::elements ? json : json["sparse"][role == Role::sparse_indices ? "indices" : "values"];
}

void Rewrite::release(std::size_t accessor) {
  replaced_[accessor] = true;
  for (const char* key : {"bufferView", "byteOffset", "sparse"}) {
    json_["accessors"][accessor].erase(key);
  }
}

void Rewrite::gather(std::size_t number, std::span<const std::uint32_t> order) {
  const Accessor& old = source_.accessor(number);
  const std::size_t stride = padded(old.element_size);
  release(number);
  json_["accessors"][number]["count"] = order.size();
  if (!old.bytes.empty()) {
    source_.spend(source_["accessors"].at(number), order.size() * stride);
    Bytes bytes(order.size() * stride);
    for (std::size_t index = 0; index < order.size(); ++index) {
      std::memcpy(&bytes[index * stride], &old.bytes[order[index] * old.stride], old.element_size);
    }
    new_views_.push_back(
        {number, Role::elements, std::move(bytes), {{"byteStride", stride}, {"target", vertex_target}}});
  }
  std::vector<std::uint32_t> places;
  Bytes values;
  for (std::uint32_t index = 0; index < order.size() && !old.sparse_indices.empty(); ++index) {
    if (std::ranges::binary_search(old.sparse_indices, order[index])) {
      places.push_back(index);
      append(values, {old.element(order[index]), old.element_size});
    }
  }
  if (!places.empty()) {
    nlohmann::json& sparse = json_["accessors"][number]["sparse"] = tree_of(source_["accessors"].at(number)["sparse"]);
    sparse["count"] = places.size();
    add_index_view(number, Role::sparse_indices, places);
    new_views_.push_back({number, Role::sparse_values, std::move(values), nlohmann::json::object()});
  }
}

void Rewrite::set_indices(std::size_t number, std::span<const std::uint32_t> indices) {
  release(number);
  nlohmann::json& accessor = json_["accessors"][number];
  if (accessor.erase("min") + accessor.erase("max") > 0) {
    accessor["min"] = {std::ranges::min(indices)};
    accessor["max"] = {std::ranges::max(indices)};
  }
  add_index_view(number, Role::elements, indices);
}

std::size_t Rewrite::add_indices(std::span<const std::uint32_t> indices) {
  const std::size_t number = json_["accessors"].size();
  json_["accessors"].push_back({{"type", "SCALAR"}, {"count", indices.size()}});
  add_index_view(number, Role::elements, indices);
  return number;
}

void Rewrite::add_index_view(std::size_t accessor, Role role, std::span<const std::uint32_t> indices) {
  auto [component, bytes] = pack_indices(indices);
  user_of(accessor, role)["componentType"] = component;
  NewView& view = new_views_.emplace_back(NewView{accessor, role, std::move(bytes), nlohmann::json::object()});
  if (role == Role::elements) {
    view.hints["target"] = index_target;
  }
}

/// For each view that held replaced data, what else it holds.
std::map<std::size_t, std::vector<Rewrite::Range>> Rewrite::remaining_ranges() {
  const auto for_each_use = [&](bool replaced, auto visit) {
    for (std::size_t number = 0; number < replaced_.size(); ++number) {
      for (const Role role : roles) {
        const Json user = user_of(source_["accessors"].at(number), role);
        if (replaced_[number] == replaced && user["bufferView"]) {
          visit(number, role, user);
        }
      }
    }
  };
  std::map<std::size_t, std::vector<Range>> views;
  for_each_use(true, [&](std::size_t, Role, Json user) { views.try_emplace(user["bufferView"].integer()); });
  for (const Json image : source_["images"].items()) {
    views.erase(image["bufferView"].integer_or(contents_.size()));
  }
  for (const Json mesh : source_["meshes"].items()) {
    for (const Json primitive : mesh["primitives"].items()) {
      views.erase(primitive.extension(draco_extension)["bufferView"].integer_or(contents_.size()));
    }
  }
  for_each_use(false, [&](std::size_t number, Role role, Json user) {
    if (const auto view = views.find(user["bufferView"].integer()); view != views.end()) {
      const Accessor& accessor = source_.accessor(number);
      std::size_t size = role == Role::elements ? accessor.bytes.size() : accessor.sparse_values.size();
      if (role == Role::sparse_indices) {
        size = accessor.sparse_indices.size() * size_of(static_cast<Component>(user["componentType"].integer()));
      }
      const std::size_t offset = user["byteOffset"].integer_or(0);
      view->second.push_back({offset, offset + size, &user_of(number, role)});
    }
  });
  return views;
}

/// Returns the views that nothing uses any more.
std::vector<std::size_t> Rewrite::trim_views() {
  std::vector<std::size_t> emptied;
  for (auto& [view, ranges] : remaining_ranges()) {
    std::ranges::sort(ranges, {}, &Range::begin);
    const ByteSpan old = *contents_[view];
    Bytes& bytes = trimmed_.emplace_back();
    std::size_t done = 0;  // of the old bytes
    std::size_t dropped = 0;
    for (const Range& range : ranges) {
      if (range.begin > done) {
        const std::size_t gap = (range.begin - done) / 4 * 4;  // whole words, so that alignment holds
        dropped += gap;
        done += gap;
      }
      if (range.end > done) {
        append(bytes, old.subspan(done, range.end - done));
        done = range.end;
      }
      (*range.user)["byteOffset"] = range.begin - dropped;
    }
    // A view must not be empty, or shorter than its stride.
    const std::size_t stride = source_["bufferViews"].at(view)["byteStride"].integer_or(0);
    bytes.resize(std::max({bytes.size(), std::min(stride, old.size()), std::size_t{1}}));
    contents_[view] = bytes;
    if (ranges.empty()) {
      emptied.push_back(view);
    }
  }
  return emptied;
}

void Rewrite::place_new_views(std::span<const std::size_t> emptied) {
  for (std::size_t index = 0; index < new_views_.size(); ++index) {
    const NewView& added = new_views_[index];
    const std::size_t number = index < emptied.size() ? emptied[index] : contents_.size();
    contents_.resize(std::max(contents_.size(), number + 1));
    contents_[number] = added.bytes;
    nlohmann::json& view = json_["bufferViews"][number];
    if (view.is_object()) {
      view.erase("byteStride");
      view.erase("target");
    }
    view.update(added.hints);
    nlohmann::json& user = user_of(added.accessor, added.role);
    user["bufferView"] = number;
    user.erase("byteOffset");
  }
}

void Rewrite::embed_images() {
  std::map<const std::byte*, std::size_t> view_of_file;
  for (std::size_t number = 0; number < source_["images"].size(); ++number) {
    const Json old = source_["images"].at(number);
    if (!old["uri"] || old["bufferView"]) {
      continue;
    }
    const ByteSpan bytes = source_.image(old).value_or(ByteSpan{});
    const std::string_view type = image_media_type(bytes);
    if (bytes.empty() || (type.empty() && !old["mimeType"])) {
      source_.warn(old, "not embedded, as it cannot be read as an image; it keeps its uri");
      continue;
    }
    const auto [view, is_new] = view_of_file.try_emplace(bytes.data(), contents_.size());
    if (is_new) {
      contents_.emplace_back(bytes);
      json_["bufferViews"].push_back(nlohmann::json::object());
    }
    nlohmann::json& image = json_["images"][number];
    image.erase("uri");
    image["bufferView"] = view->second;
    image["mimeType"] = type.empty() ? old["mimeType"].text() : type;
  }
}

Bytes Rewrite::pack_views() {
  std::vector<std::pair<nlohmann::json*, ByteSpan>> ranges;
  for (std::size_t number = 0; number < contents_.size(); ++number) {
    nlohmann::json& view = json_["bufferViews"][number];
    if (contents_[number]) {
      ranges.emplace_back(&view, *contents_[number]);
    }
    if (number < source_["bufferViews"].size()) {
      for (const auto& [name, extension] : source_["bufferViews"].at(number)["extensions"].members()) {
        if (extension["buffer"]) {
          ranges.emplace_back(&view["extensions"][name], source_.range(extension));
        }
      }
    }
  }
  std::size_t size = 0;
  for (const auto& [range, bytes] : ranges) {
    source_.spend(source_["bufferViews"], bytes.size());
    range->update({{"buffer", 0}, {"byteOffset", size}, {"byteLength", bytes.size()}});
    size += padded(bytes.size());
  }
  Bytes binary;
  binary.reserve(size);
  for (const auto& [range, bytes] : ranges) {
    append(binary, bytes);
    binary.resize(padded(binary.size()));
  }
  return binary;
}

/// All buffers with data become the first. The others follow it.
void Rewrite::list_buffers(std::size_t binary_size) {
  nlohmann::json buffers = nlohmann::json::array();
  nlohmann::json merged = nlohmann::json::object();
  std::vector<std::size_t> new_numbers;
  for (const Json buffer : source_["buffers"].items()) {
    const bool has_data = source_.buffer_has_data(new_numbers.size());
    new_numbers.push_back(buffers.size() + (binary_size > 0 ? 1 : 0));
    if (!has_data) {
      buffers.push_back(tree_of(buffer));
      continue;
    }
    for (const auto& [name, extension] : buffer["extensions"].members()) {
      if (!is_meshopt(name)) {
        extension.fail(ErrorCode::unsupported, "a buffer with an unknown extension cannot be moved into a .glb");
      }
    }
    for (const char* key : {"name", "extras"}) {
      if (buffer[key]) {
        merged.emplace(key, tree_of(buffer[key]));
      }
    }
  }
  for (std::size_t view = 0; view < contents_.size(); ++view) {
    if (!contents_[view]) {
      json_["bufferViews"][view]["buffer"] = new_numbers[source_["bufferViews"].at(view)["buffer"].integer()];
    }
  }
  if (binary_size > 0) {
    merged["byteLength"] = binary_size;
    buffers.insert(buffers.begin(), merged);
  }
  json_.erase("buffers");
  if (!buffers.empty()) {
    json_["buffers"] = std::move(buffers);
  }
}

Bytes Rewrite::finish() {
  place_new_views(trim_views());
  embed_images();
  const Bytes binary = pack_views();
  list_buffers(binary.size());
  const std::string text = json_.dump();
  return join_chunks({text, binary.empty() ? std::nullopt : std::optional<ByteSpan>{binary}, source_.chunks().others});
}

}  // namespace myriad::formats::gltf
