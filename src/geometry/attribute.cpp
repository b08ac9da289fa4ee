#include <algorithm>
#include <limits>
#include <myriad/mesh_data.hpp>

#include "base/fail.hpp"

namespace myriad {

std::size_t Attribute::size() const {
  return std::visit([](const auto& all) { return all.size(); }, values) / std::max<std::size_t>(components, 1);
}

double Attribute::at(std::size_t vertex, std::size_t component) const {
  if (vertex >= size() || component >= components) {
    fail(ErrorCode::invalid_argument, "the attribute has no component {} of vertex {}: it has {} for each of {}",
         component, vertex, unsigned{components}, size());
  }
  return std::visit(
      [&]<class Number>(const std::vector<Number>& all) {
        const auto value = static_cast<double>(all[(vertex * components) + component]);
        return normalized ? std::max(value / std::numeric_limits<Number>::max(), -1.0) : value;
      },
      values);
}

const char* Attribute::type_name() const {
  constexpr std::array names{"float32", "float64", "int8", "uint8", "int16", "uint16", "int32", "uint32"};
  static_assert(names.size() == std::variant_size_v<Values>);
  return names[values.index()];
}

}  // namespace myriad
