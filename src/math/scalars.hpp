#pragma once

#include <myriad/strided.hpp>

// Copying numbers between any types and strides.
namespace myriad {

enum class Meaning : std::uint8_t {
  plain,
  fraction,  ///< The highest value of an integer of 8 or 16 bits stands for 1.
  srgb,      ///< The same, and the first three components are decoded from sRGB.
};

/// Where elements go. Their components lie side by side.
struct ArrayTarget {
  void* data = nullptr;
  Scalar scalar = Scalar::float32;
  std::size_t stride = 0;
};

[[nodiscard]] constexpr bool is_float(Scalar scalar) { return scalar >= Scalar::float16; }
[[nodiscard]] constexpr std::size_t size_of(Scalar scalar) {
  const auto index = static_cast<unsigned>(scalar);
  return std::size_t{1} << (is_float(scalar) ? index - 7 : index / 2);
}

/// Raises an error, under that name, for a number that an integer target cannot hold. Halves stop at their largest.
void convert(const char* name, const StridedArray& from, const ArrayTarget& to, Meaning meaning = Meaning::plain);

}  // namespace myriad
