#pragma once

#include "formats/gltf/codecs.hpp"
#include "formats/json.hpp"

namespace myriad::formats::gltf {

class Document;

/// Calls `visit` with a zero of the component's type.
template <class Visit>
auto with_type(Component component, Visit visit) {
  switch (component) {
    case Component::i8:
      return visit(std::int8_t{});
    case Component::u8:
      return visit(std::uint8_t{});
    case Component::i16:
      return visit(std::int16_t{});
    case Component::u16:
      return visit(std::uint16_t{});
    case Component::u32:
      return visit(std::uint32_t{});
    case Component::f32:
      break;
  }
  return visit(float{});
}

[[nodiscard]] std::size_t size_of(Component component);

/// Components with their `normalized` flag, as bits: a set of them says what a use of an accessor allows.
using Encodings = std::uint32_t;
namespace encoding {
inline constexpr Encodings int8 = 1, uint8 = 2, int16 = 4, uint16 = 8, uint32 = 16, float32 = 32;
inline constexpr Encodings snorm8 = 64, unorm8 = 128, snorm16 = 256, unorm16 = 512;
inline constexpr Encodings snorm = snorm8 | snorm16, unorm = unorm8 | unorm16, index = uint8 | uint16 | uint32;
}  // namespace encoding

/// Elements in a buffer. Their whole range has been checked, so reading one needs no check but of its number.
struct Accessor {
  /// An accessor with no buffer view is all zeros, and has no bytes in the file to bound its count.
  static constexpr std::size_t max_count_without_view = std::size_t{1} << 24U;

  std::string_view type;
  Component component = Component::f32;
  Encodings encoding = encoding::float32;
  std::size_t count = 0;
  std::size_t element_size = 0;
  std::size_t stride = 0;
  ByteSpan bytes;  ///< From the first element to the last. Empty with no buffer view.
  std::vector<std::uint32_t> sparse_indices;
  ByteSpan sparse_values;

  [[nodiscard]] const std::byte* element(std::size_t index) const;
  /// The components in an element.
  [[nodiscard]] std::size_t width() const { return element_size / size_of(component); }

  /// Raises an error at `use` unless the accessor has one of the types and one of the encodings.
  void expect(Json use, std::initializer_list<std::string_view> types, Encodings encodings) const;

  [[nodiscard]] std::vector<std::uint32_t> read_indices() const;

  /// Reads the `picked` elements, or all if there are none, into the leading floats of values. As floats, the
  /// components of all the elements follow each other. Numbers that are not finite become 0, and clear `finite`.
  template <class Value>
  [[nodiscard]] std::vector<Value> read(std::span<const std::uint32_t> picked, bool& finite) const {
    const std::size_t in_element = std::is_same_v<Value, float> ? width() : 1;
    std::vector<Value> values((picked.empty() ? count : picked.size()) * in_element);
    finite = read_floats(picked, std::as_writable_bytes(std::span{values}), sizeof(Value) * in_element);
    return values;
  }
  /// The same, but such numbers raise an error at `use`.
  template <class Value>
  [[nodiscard]] std::vector<Value> read_finite(Json use, std::span<const std::uint32_t> picked = {}) const {
    bool finite = true;
    std::vector<Value> values = read<Value>(picked, finite);
    if (!finite) {
      use.fail("accessors[{}] holds numbers that are not finite", use.integer());
    }
    return values;
  }

 private:
  [[nodiscard]] bool read_floats(std::span<const std::uint32_t> picked, std::span<std::byte> out,
                                 std::size_t out_stride) const;
};

/// All but where the elements are.
[[nodiscard]] Accessor parse_layout(Json json);
[[nodiscard]] Accessor parse_accessor(Document& document, Json json);

}  // namespace myriad::formats::gltf
