// The attributes of a primitive that Myriad does not draw.
#include <algorithm>

#include "formats/gltf/primitive.hpp"

namespace myriad::formats::gltf {
namespace {

/// Null, with a note, if it is damaged.
const Accessor* sound_accessor(Document& document, Json use) {
  constexpr std::size_t most_damaged = 100;  // finding each one's place costs a search of the file
  try {
    return &document.accessor(use);
  } catch (const Error& error) {
    const bool is_damage = error.code() == ErrorCode::bad_file || error.code() == ErrorCode::io;
    if (!is_damage || document.leave_out(use, "its accessor cannot be read") > most_damaged) {
      throw;
    }
    return nullptr;
  }
}

/// A further set of UVs may be quantised, which a save has no way to say.
void make_floats(Attribute& attribute) {
  std::vector<float> floats(attribute.size() * attribute.components);
  for (std::size_t index = 0; index < floats.size(); ++index) {
    floats[index] = static_cast<float>(attribute.at(index / attribute.components, index % attribute.components));
  }
  attribute = {std::move(floats), attribute.components};
}

}  // namespace

std::optional<Attribute> read_attribute(Document& document, Json use, std::size_t vertex_count,
                                        std::span<const std::uint32_t> picked) {
  const Accessor* accessor = sound_accessor(document, use);
  if (accessor == nullptr) {
    return {};
  }
  if (accessor->count != vertex_count || accessor->type.starts_with("MAT")) {
    document.leave_out(use, "it has not one to four numbers for each vertex");
    return {};
  }
  const std::size_t count = picked.empty() ? vertex_count : picked.size();
  const std::size_t width = accessor->width();
  document.spend(use, std::uint64_t{count} * accessor->element_size);
  const auto values = [&]<class Stored>(Stored) {
    std::vector<Stored> numbers(count * width);
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
      std::memcpy(&numbers[vertex * width], accessor->element(picked.empty() ? vertex : picked[vertex]),
                  accessor->element_size);
    }
    return Attribute::Values{std::move(numbers)};
  };
  return Attribute{with_type(accessor->component, values), static_cast<std::uint8_t>(width),
                   (accessor->encoding & (encoding::snorm | encoding::unorm)) != 0};
}

void PrimitiveReader::read_named_attributes(Json attributes, UvSources uv_sources, const Vertices& vertices,
                                            MeshData& data) {
  std::vector<std::string> drawn{
      "POSITION", "NORMAL", "TANGENT", "COLOR_0", uv_name(uv_sources[0]), uv_name(uv_sources[1])};
  for (std::size_t set = skin_sets(attributes).size(); set-- > 0;) {
    drawn.insert(drawn.end(), {"JOINTS_" + std::to_string(set), "WEIGHTS_" + std::to_string(set)});
  }
  std::ranges::sort(drawn);
  for (const auto& [stored_name, use] : attributes.members()) {
    std::string name{stored_name};
    if (name.empty() || (name == "TANGENT" && data.normals.empty())) {
      document_.leave_out(use, name.empty() ? "it has no name" : "the primitive has no normals");
      continue;
    }
    std::optional<Attribute> attribute = std::ranges::binary_search(drawn, name)
                                             ? std::nullopt
                                             : read_attribute(document_, use, vertices.count, vertices.picked);
    if (!attribute) {
      continue;
    }
    // If a higher set of UVs became uv0 or uv1, the set that it displaced takes the higher one's number.
    if (name == uv_name(0) || name == uv_name(1)) {
      name = uv_name(uv_sources[name == uv_name(0) ? 0 : 1]);
    }
    if (name.starts_with("TEXCOORD_")) {
      document_.spend(use, std::uint64_t{attribute->size()} * attribute->components * sizeof(float));
      make_floats(*attribute);
    }
    document_.spend(use, sizeof(Attribute) + name.size());
    data.attributes[name] = *std::move(attribute);
  }
}

}  // namespace myriad::formats::gltf
