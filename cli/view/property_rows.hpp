#pragma once

#include <myriad/scene.hpp>

namespace myriad::viewer {

/// A line of the inspector's properties. One with no value is a heading.
struct PropertyRow {
  std::string key;
  std::optional<std::string> value{};
  bool operator==(const PropertyRow&) const = default;
};

/// The node's own, and then the named attributes and properties of a part that stands for it. Long ones are cut short.
[[nodiscard]] std::vector<PropertyRow> property_rows(Node node, const Part& part);
/// The copyrights, and the models' properties.
[[nodiscard]] std::vector<PropertyRow> property_rows(const Scene& scene);

/// What a search looks in: a line "key=value" for each.
[[nodiscard]] std::string searchable_text(const Properties& properties);

}  // namespace myriad::viewer
