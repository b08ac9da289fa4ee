#pragma once

#include <nanobind/ndarray.h>

#include <array>
#include <myriad/color.hpp>
#include <myriad/image.hpp>
#include <myriad/math.hpp>
#include <vector>

#include "calls.hpp"

// Arrays in and out. NumPy converts types and strides, in myriad/_arrays.py.
namespace myriad::python {

/// How a value lies in an array.
template <class Value>
struct Layout;
template <class Value>
  requires std::is_arithmetic_v<Value>
struct Layout<Value> {
  using Number = Value;
  static constexpr std::array<std::size_t, 0> shape{};
};
template <class Each, std::size_t Count>
struct Row {
  using Number = Each;
  static constexpr std::array<std::size_t, 1> shape{Count};
};
template <glm::length_t Count, class Each>
struct Layout<glm::vec<Count, Each>> : Row<Each, Count> {};
template <>
struct Layout<Quat> : Row<float, 4> {};  // x, y, z, w
template <>
struct Layout<Color> : Row<float, 4> {};
template <>
struct Layout<Rgba8> : Row<std::uint8_t, 4> {};
/// Its columns lie together, and NumPy's rows do.
template <glm::length_t Count, class Each>
struct Layout<glm::mat<Count, Count, Each>> {
  using Number = Each;
  static constexpr std::array<std::size_t, 2> shape{Count, Count};
};

template <class Value>
concept Numeric = requires { typename Layout<Value>::Number; };

template <class Value>
constexpr bool is_matrix = Layout<Value>::shape.size() == 2;

/// What may be done to an array of another shape than the one that is wanted.
enum class Fit : std::uint8_t {
  exactly,
  by_repeating,  ///< One element stands for all.
  by_padding,    ///< Zeros follow it.
};

inline constexpr std::int64_t any_length = -1;

/// Memory of Python's, which lies as C++ needs it. It may be read without the GIL.
using Numbers = nb::ndarray<nb::ro>;

/// Of the shape `lengths` and then `shape`.
[[nodiscard]] Numbers numbers(Given given, const char* name, nb::dlpack::dtype type,
                              std::initializer_list<std::int64_t> lengths, std::span<const std::size_t> shape, Fit fit);
[[nodiscard]] Numbers colors(Given given, const char* name, std::int64_t count, Fit fit);

template <Numeric Value>
class Elements {
 public:
  Elements() = default;
  Elements(Given given, const char* name, std::int64_t count = any_length, Fit fit = Fit::exactly)
      : numbers_{std::same_as<Value, Color> ? colors(given, name, count, fit)
                                            : numbers(given, name, nb::dtype<typename Layout<Value>::Number>(), {count},
                                                      Layout<Value>::shape, fit)} {}

  [[nodiscard]] std::span<const Value> span() const {
    return numbers_.is_valid() ? std::span{static_cast<const Value*>(numbers_.data()), numbers_.shape(0)}
                               : std::span<const Value>{};
  }
  /// None at all for None.
  [[nodiscard]] static Elements optional(Given given, const char* name, std::int64_t count = any_length,
                                         Fit fit = Fit::exactly) {
    return given.is_none() ? Elements{} : Elements{given, name, count, fit};
  }

 private:
  Numbers numbers_;
};

/// Reads a list, a tuple or an array of so many floats without NumPy's help, if it is one.
[[nodiscard]] bool read_quickly(Given given, std::span<double> values);

/// What keeps a value alive and unchanged, so that Python needs no copy of it.
struct Owner {
  Given object{};  ///< With none, the value is copied.
  bool is_writable = true;
};

[[nodiscard]] nb::object array_of(const void* data, nb::dlpack::dtype type, std::initializer_list<std::size_t> lengths,
                                  std::span<const std::size_t> shape, Owner owner);

template <Numeric Value>
[[nodiscard]] nb::object array_of(const Value* values, std::initializer_list<std::size_t> lengths, Owner owner) {
  return array_of(values, nb::dtype<typename Layout<Value>::Number>(), lengths, Layout<Value>::shape, owner);
}

/// An owner for a value that Python takes over.
template <class Value>
[[nodiscard]] std::pair<Value&, nb::capsule> kept(Value value) {
  auto* const own = new Value{std::move(value)};
  return {*own, nb::capsule{own, [](void* old) noexcept { delete static_cast<Value*>(old); }}};
}

/// A new array, which `fill` gets as a span.
template <Numeric Value, class Fill>
[[nodiscard]] nb::object filled_array(std::size_t count, const Fill& fill) {
  const auto [values, owner] = kept(std::make_unique_for_overwrite<Value[]>(count));
  fill(std::span{values.get(), count});
  return array_of(values.get(), {count}, {owner});
}

}  // namespace myriad::python
