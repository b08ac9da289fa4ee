#include "view/property_rows.hpp"

#include <fmt/format.h>

#include "shared.hpp"

namespace myriad::viewer {
namespace {

// The panel lays all its rows out in every frame.
constexpr std::size_t most_rows = 500;
constexpr std::size_t longest_value = 1000;

std::string text_of(const PropertyValue& value) { return value.text() ? *value.text() : value.json(); }

/// The members of an object get rows of their own, as "outer.inner".
void add_rows(const Properties& properties, const std::string& prefix, std::vector<PropertyRow>& rows) {
  for (const auto& [key, value] : properties) {
    if (rows.size() > most_rows) {
      return;
    }
    if (const Properties inner = value.object(); !inner.empty()) {
      add_rows(inner, prefix + key + '.', rows);
    } else {
      rows.push_back({cli::shortened(prefix + key, longest_value), cli::shortened(text_of(value), longest_value)});
    }
  }
}

void add_group(const std::string& heading, const Properties& properties, std::vector<PropertyRow>& rows) {
  if (!properties.empty()) {
    rows.push_back({heading});
    add_rows(properties, "", rows);
  }
}

std::vector<PropertyRow> cut_short(std::vector<PropertyRow> rows) {
  if (rows.size() > most_rows) {
    rows.resize(most_rows);
    rows.push_back({"myriad inspect --json lists the rest"});
  }
  return rows;
}

}  // namespace

std::vector<PropertyRow> property_rows(Node node, const Part& part) {
  std::vector<PropertyRow> rows;
  add_rows(node.properties(), "", rows);
  if (part.mesh.alive()) {
    add_group("Mesh", part.mesh.properties(), rows);
    if (!part.mesh.data().attributes.empty()) {
      rows.push_back({"Attributes"});
    }
    for (const auto& [name, attribute] : part.mesh.data().attributes) {
      rows.push_back({name, fmt::format("{} x {}", unsigned{attribute.components}, attribute.type_name())});
    }
  }
  if (part.material.alive()) {
    add_group("Material", part.material.properties(), rows);
  }
  return cut_short(std::move(rows));
}

std::vector<PropertyRow> property_rows(const Scene& scene) {
  std::vector<PropertyRow> rows;
  for (const std::string& copyright : scene.copyrights()) {
    rows.push_back({"Copyright", cli::shortened(copyright, longest_value)});
  }
  for (const Model model : scene.models()) {
    add_group(model.name(), model.properties(), rows);
  }
  return cut_short(std::move(rows));
}

std::string searchable_text(const Properties& properties) {
  std::string text;
  for (const auto& [key, value] : properties) {
    text.append("\n").append(key).append("=").append(text_of(value));
  }
  return text;
}

}  // namespace myriad::viewer
