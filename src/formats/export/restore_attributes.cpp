// The named attributes of a mesh that `write_glb` wrote.
#include <algorithm>

#include "formats/export/restore.hpp"
#include "formats/gltf/primitive.hpp"

namespace myriad::formats::saved {
namespace {

using gltf::Document;

std::string_view stored_name_of(Json entry) { return entry["stored"].text_or(entry["name"].text()); }

/// Gives an attribute that was stored as floats its own type back. `bits` names an attribute for each component, or
/// none.
template <class Number>
void widen(Document& document, Json attributes, Json bits, Attribute& attribute) {
  const std::size_t count = attribute.size();
  const std::size_t width = attribute.components;
  document.spend(attributes, std::uint64_t{count} * width * sizeof(Number));
  std::vector<Number> values(count * width);
  for (std::size_t component = 0; component < width; ++component) {
    const Json use = bits ? attributes[bits.at(component).text()].required() : bits;
    const gltf::Accessor* words = use ? &gltf::vertex_accessor(document, use, count) : nullptr;
    if (words != nullptr) {
      words->expect(use, {sizeof(Number) == 4 ? "VEC2" : "VEC4"}, gltf::encoding::uint16);
    }
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
      Number& value = values[(vertex * width) + component];
      if (words != nullptr) {
        value = load<Number>(words->element(vertex));
        continue;
      }
      const double rounded = attribute.at(vertex, component);
      if (!(rounded >= std::numeric_limits<Number>::lowest() && rounded <= std::numeric_limits<Number>::max())) {
        attributes.fail("a named attribute holds {}, which its type cannot", rounded);
      }
      value = static_cast<Number>(rounded);
    }
  }
  attribute = {std::move(values), attribute.components};
}

}  // namespace

std::set<std::string_view> stored_attribute_names(Json entries) {
  std::set<std::string_view> names;
  for (const Json entry : entries.items()) {
    names.insert(stored_name_of(entry));
    for (const Json name : entry["bits"].items()) {
      names.insert(name.text());
    }
  }
  return names;
}

void restore_named_attributes(Document& document, Json entries, Json attributes, std::set<std::string_view> taken,
                              MeshData& mesh) {
  const auto read = [&](Json use) {
    return use ? gltf::read_attribute(document, use, mesh.positions.size(), {}) : std::nullopt;
  };
  for (const Json entry : entries.items()) {
    std::optional<Attribute> attribute = read(attributes[stored_name_of(entry)]);
    if (entry["name"].text().empty()) {
      entry["name"].fail("must not be empty");
    }
    if (attribute && entry["type"]) {
      constexpr std::array wideners{widen<double>, widen<std::int32_t>, widen<std::uint32_t>};
      wideners[entry["type"].choice({"float64", "int32", "uint32"})](document, attributes, entry["bits"], *attribute);
    }
    if (attribute) {
      mesh.attributes[std::string{entry["name"].text()}] = *std::move(attribute);
    }
  }
  taken.insert("");
  for (const auto& [name, use] : attributes.members()) {  // those that another program has added
    if (std::optional<Attribute> attribute = read(taken.contains(name) ? use.nothing() : use)) {
      mesh.attributes.try_emplace(std::string{name}, *std::move(attribute));
    }
  }
}

}  // namespace myriad::formats::saved
