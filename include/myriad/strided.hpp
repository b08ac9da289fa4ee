#pragma once

#include <bit>
#include <iterator>
#include <myriad/mesh_data.hpp>
#include <myriad/texture_data.hpp>
#include <optional>
#include <type_traits>

// Meshes and images as they lie in your own memory, which these views neither own nor change. Any thread may use them.
// Strides are in bytes, and may be negative or 0; one that is left out means no gaps. Nothing needs to be aligned.
namespace myriad {

// clang-format off
enum class Scalar : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16, float32, float64 };
// clang-format on

/// `count` elements of `components` numbers each.
struct StridedArray {
  const void* data = nullptr;  ///< The first number of the first element.
  Scalar scalar = Scalar::float32;
  std::size_t count = 0;
  std::size_t components = 1;
  std::optional<std::ptrdiff_t> stride{};
  std::optional<std::ptrdiff_t> component_stride{};
};

/// The members of `MeshData`. Integers of 8 and 16 bits are fractions in normals, tangents, UVs, colours and weights:
/// the type's highest value stands for 1.
struct StridedMesh {
  Topology topology = Topology::triangles;
  StridedArray positions{};  ///< 2 or 3 components.
  StridedArray normals{};    ///< 3.
  StridedArray tangents{};   ///< 3 or 4; w is 1 by default.
  StridedArray uv0{};        ///< 2.
  StridedArray uv1{};
  StridedArray colors{};   ///< 3 or 4. Floats are linear.
  StridedArray custom0{};  ///< 1 to 4; the rest are 0.
  StridedArray custom1{};
  StridedArray joints0{};  ///< 1 to 4, as in the weights that go with them.
  StridedArray weights0{};
  StridedArray joints1{};
  StridedArray weights1{};
  StridedArray indices{};   ///< Integers; 1 to 3 components, which are taken in turn.
  bool srgb_colors = true;  ///< Whether colours that are integers are sRGB, as in an image. glTF's are linear.
};

struct StridedImage {
  const void* data = nullptr;     ///< The first channel of the top left pixel.
  Scalar scalar = Scalar::uint8;  ///< Or `uint16`, or a float.
  Size size{};
  std::size_t channels = 4;
  std::optional<std::ptrdiff_t> row_stride{};
  std::optional<std::ptrdiff_t> pixel_stride{};
  std::optional<std::ptrdiff_t> channel_stride{};
};

/// These make the only copy: a scene takes over the memory of the result. An error names the member that is wrong.
[[nodiscard]] MeshData copy_mesh(const StridedMesh& mesh);
/// In the format with the same channels and type. Doubles become floats.
[[nodiscard]] TextureData copy_image(const StridedImage& image);

/// A `Value` is a number, an array or vector of numbers, a `Color` or an `Rgba8`.
template <class Value>
[[nodiscard]] StridedArray strided(const Value* first, std::size_t count, std::ptrdiff_t stride = sizeof(Value)) {
  if constexpr (std::is_arithmetic_v<Value>) {
    static_assert(sizeof(Value) <= 8);
    constexpr int rank = std::countr_zero(sizeof(Value));
    constexpr std::uint8_t scalar = std::is_floating_point_v<Value> ? 7 + rank : (2 * rank) + std::is_unsigned_v<Value>;
    return {first, Scalar{scalar}, count, 1, stride};
  } else if constexpr (requires { (*first)[0]; }) {
    using Number = std::remove_cvref_t<decltype((*first)[0])>;
    static_assert(std::is_arithmetic_v<Number> && std::is_trivially_copyable_v<Value>);
    return {first, strided<Number>(nullptr, 0).scalar, count, sizeof(Value) / (sizeof(Number)), stride};
  } else {
    return {first, strided<decltype(Value::r)>(nullptr, 0).scalar, count, sizeof(Value) / sizeof(Value::r), stride};
  }
}

/// All of a vector, an array or a span.
template <class Values>
[[nodiscard]] StridedArray strided(const Values& values) {
  return strided(std::data(values), std::size(values));
}

/// One member of each record: `strided(vertices, &Vertex::normal)`.
template <class Records, class Record, class Value>
[[nodiscard]] StridedArray strided(const Records& records, Value Record::* member) {
  return strided(std::empty(records) ? nullptr : &(std::data(records)->*member), std::size(records),
                 sizeof *std::data(records));
}

}  // namespace myriad
