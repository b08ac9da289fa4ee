#include "formats/gltf/accessor.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/huge_pages.hpp"
#include "formats/gltf/document.hpp"

namespace myriad::formats::gltf {
namespace {

/// In the order of their bits.
constexpr std::array encoding_names{"byte",
                                    "unsigned byte",
                                    "short",
                                    "unsigned short",
                                    "unsigned int",
                                    "float",
                                    "normalized byte",
                                    "normalized unsigned byte",
                                    "normalized short",
                                    "normalized unsigned short"};
constexpr std::array components{Component::i8,  Component::u8,  Component::i16,
                                Component::u16, Component::u32, Component::f32};

std::string names_of(Encodings encodings) {
  std::string names;
  for (std::size_t bit = 0; bit < encoding_names.size(); ++bit) {
    if (((encodings >> bit) & 1U) != 0) {
      names.append(names.empty() ? "" : " or ").append(encoding_names[bit]);
    }
  }
  return names;
}

/// Fills in `component` and `encoding`.
void parse_encoding(Json json, Accessor& accessor) {
  const Json code = json["componentType"];
  const auto component = static_cast<Component>(code.integer(0, 0xffff));
  const auto index = std::ranges::find(components, component) - components.begin();
  if (index == std::ssize(components)) {
    code.fail("{} is not a component type", code.integer());
  }
  accessor.component = component;
  accessor.encoding = 1U << index;
  if (json["normalized"].flag_or(false) && size_of(component) < 4) {
    accessor.encoding <<= components.size();
  }
}

std::size_t element_size(Json type, Component component) {
  const std::size_t kind = type.choice({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"});
  if (kind < 4) {
    return (kind + 1) * size_of(component);
  }
  const std::size_t side = kind - 2;
  return side * padded(side * size_of(component));
}

/// Fills in `stride` and `bytes`, from an object that has a `bufferView` and a `byteOffset`.
void locate(Document& document, Json json, Accessor& accessor) {
  const ByteSpan view = document.view(json["bufferView"]);
  const Json stride = json["bufferView"].entry_in(document["bufferViews"])["byteStride"];
  // Some exporters write 0 for tightly packed, as glTF 1.0 did.
  accessor.stride = stride.integer_or(0) == 0 ? accessor.element_size : stride.integer(accessor.element_size, 252);
  const std::uint64_t offset = json["byteOffset"].integer_or(0);
  const std::uint64_t length = (std::uint64_t{accessor.count - 1} * accessor.stride) + accessor.element_size;
  if (offset + length > view.size()) {
    json.fail("its {} elements end at byte {}, past the {} bytes of bufferViews[{}]", accessor.count, offset + length,
              view.size(), json["bufferView"].integer());
  }
  accessor.bytes = view.subspan(offset, length);
}

void parse_sparse(Document& document, Json sparse, Accessor& accessor) {
  Accessor indices{.type = "SCALAR", .count = static_cast<std::size_t>(sparse["count"].integer(1, accessor.count))};
  parse_encoding(sparse["indices"], indices);
  if ((indices.encoding & encoding::index) == 0) {
    sparse["indices"]["componentType"].fail("must be {}", names_of(encoding::index));
  }
  indices.element_size = size_of(indices.component);
  locate(document, sparse["indices"], indices);
  Accessor values{.count = indices.count, .element_size = accessor.element_size};
  locate(document, sparse["values"], values);
  if (indices.stride != indices.element_size || values.stride != values.element_size) {
    sparse.fail("its buffer views must have no byteStride");
  }
  document.spend(sparse, indices.count * sizeof(std::uint32_t));
  accessor.sparse_indices = indices.read_indices();
  accessor.sparse_values = values.bytes;
  if (std::ranges::adjacent_find(accessor.sparse_indices, std::greater_equal{}) != accessor.sparse_indices.end()) {
    sparse["indices"].fail("must rise strictly");
  }
  if (accessor.sparse_indices.back() >= accessor.count) {
    sparse["indices"].fail("{} is past the accessor's {} elements", accessor.sparse_indices.back(), accessor.count);
  }
}

}  // namespace

std::size_t size_of(Component component) {
  return with_type(component, [](auto zero) { return sizeof zero; });
}

const std::byte* Accessor::element(std::size_t index) const {
  static constexpr std::array<std::byte, 16 * sizeof(float)> zeros{};
  if (!sparse_indices.empty()) {
    const auto found = std::ranges::lower_bound(sparse_indices, index);
    if (found != sparse_indices.end() && *found == index) {
      return &sparse_values[static_cast<std::size_t>(found - sparse_indices.begin()) * element_size];
    }
  }
  return bytes.empty() ? zeros.data() : &bytes[index * stride];
}

void Accessor::expect(Json use, std::initializer_list<std::string_view> types, Encodings encodings) const {
  if (std::ranges::find(types, type) == types.end()) {
    use.fail("must be {}, but accessors[{}] is {}", fmt::to_string(fmt::join(types.begin(), types.end(), " or ")),
             use.integer(), type);
  }
  if ((encoding & encodings) == 0) {
    use.fail("must hold {}, but accessors[{}] holds {}", names_of(encodings), use.integer(), names_of(encoding));
  }
}

std::vector<std::uint32_t> Accessor::read_indices() const {
  std::vector<std::uint32_t> indices;
  reserve_in_huge_pages(indices, count);
  indices.resize(count);
  with_type(component, [&]<class Stored>(Stored) {
    if constexpr (std::is_unsigned_v<Stored>) {
      for (std::size_t index = 0; index < count && !bytes.empty(); ++index) {
        indices[index] = load<Stored>(&bytes[index * stride]);
      }
      for (const std::uint32_t index : sparse_indices) {
        indices[index] = load<Stored>(element(index));
      }
    }
  });
  return indices;
}

bool Accessor::read_floats(std::span<const std::uint32_t> picked, std::span<std::byte> out,
                           std::size_t out_stride) const {
  const bool normalized = (encoding & (encoding::snorm | encoding::unorm)) != 0;
  return with_type(component, [&]<class Stored>(Stored) {
    const std::size_t width = std::min(element_size / sizeof(Stored), out_stride / sizeof(float));
    bool finite = true;
    for (std::size_t index = 0; index * out_stride < out.size(); ++index) {
      const std::byte* from = element(picked.empty() ? index : picked[index]);
      for (std::size_t axis = 0; axis < width; ++axis) {
        auto value = static_cast<float>(load<Stored>(from + (axis * sizeof(Stored))));
        if (normalized) {
          value = std::max(value / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
        } else if (!std::isfinite(value)) {
          value = 0;
          finite = false;
        }
        std::memcpy(&out[(index * out_stride) + (axis * sizeof value)], &value, sizeof value);
      }
    }
    return finite;
  });
}

Accessor parse_layout(Json json) {
  Accessor accessor{.type = json["type"].text(),
                    .count = static_cast<std::size_t>(json["count"].integer(1, 0xffffffff))};
  parse_encoding(json, accessor);
  accessor.element_size = element_size(json["type"], accessor.component);
  return accessor;
}

Accessor parse_accessor(Document& document, Json json) {
  Accessor accessor = parse_layout(json);
  if (json["bufferView"]) {
    locate(document, json, accessor);
  } else if (accessor.count > Accessor::max_count_without_view) {
    json["count"].fail(ErrorCode::limit, "{} is past the limit of {} for an accessor with no bufferView",
                       accessor.count, Accessor::max_count_without_view);
  }
  if (json["sparse"]) {
    parse_sparse(document, json["sparse"], accessor);
  }
  return accessor;
}

}  // namespace myriad::formats::gltf
