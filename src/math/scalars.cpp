#include "math/scalars.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/packing.hpp>
#include <span>
#include <utility>

#include "base/fail.hpp"

namespace myriad {
namespace {

struct Half {
  Half() = default;
  explicit Half(double value)
      : bits{static_cast<std::uint16_t>(glm::packHalf2x16({std::clamp(value, -65504.0, 65504.0), 0}))} {}
  explicit operator double() const { return glm::unpackHalf2x16(bits).x; }
  std::uint16_t bits = 0;
};

/// Calls `visit` with a zero of that type.
template <class Visit>
void with_type(Scalar scalar, const Visit& visit) {
  int index = static_cast<int>(scalar);
  const auto choose = [&](auto... zeros) { ((index-- == 0 ? visit(zeros) : void()), ...); };
  choose(std::int8_t{}, std::uint8_t{}, std::int16_t{}, std::uint16_t{}, std::int32_t{}, std::uint32_t{},
         std::int64_t{}, std::uint64_t{}, Half{}, float{}, double{});
}

/// The number that stands for 1.
template <class Number>
double unit_of(Meaning meaning) {
  if constexpr (std::is_integral_v<Number> && sizeof(Number) <= 2) {
    return meaning == Meaning::plain ? 1 : std::numeric_limits<Number>::max();
  }
  return 1;
}

/// By a table, since a power for each channel of a large image takes seconds.
void decode_srgb(std::span<double> values) {
  static const std::vector<float> table = [] {
    std::vector<float> linear(65536);
    for (std::size_t index = 0; index < linear.size(); ++index) {
      linear[index] = linear_from_srgb(static_cast<float>(index) / 65535);
    }
    return linear;
  }();
  for (double& value : values) {
    value = table[static_cast<std::size_t>(std::lrint(std::clamp(value, 0.0, 1.0) * 65535))];
  }
}

void read(const std::byte* first, std::ptrdiff_t stride, Scalar scalar, Meaning meaning, std::span<double> values) {
  with_type(scalar, [&]<class Number>(Number number) {
    const double unit = unit_of<Number>(meaning);
    for (std::ptrdiff_t index = 0; double& value : values) {
      std::memcpy(static_cast<void*>(&number), first + (index++ * stride), sizeof number);
      value = unit == 1 ? static_cast<double>(number) : std::max(static_cast<double>(number) / unit, -1.0);
    }
  });
}

/// `first` is the index of the first of these elements.
void write(const char* name, std::span<const double> values, std::size_t first, const ArrayTarget& to,
           Meaning meaning) {
  with_type(to.scalar, [&]<class Number>(Number number) {
    for (std::size_t index = first; double value : values) {
      if constexpr (std::is_integral_v<Number>) {
        constexpr auto highest = static_cast<double>(std::numeric_limits<Number>::max());
        if (value = std::rint(value * unit_of<Number>(meaning)); !(value >= 0 && value <= highest)) {
          fail(ErrorCode::invalid_argument, "{}[{}] is {}, but must be from 0 to {}", name, index, value, highest);
        }
      }
      number = static_cast<Number>(value);
      std::memcpy(static_cast<std::byte*>(to.data) + (index++ * to.stride), &number, sizeof number);
    }
  });
}

}  // namespace

void convert(const char* name, const StridedArray& from, const ArrayTarget& to, Meaning meaning) {
  const auto size = static_cast<std::ptrdiff_t>(size_of(from.scalar));
  const std::size_t packed = from.components * size_of(from.scalar);
  const std::ptrdiff_t stride = from.stride.value_or(static_cast<std::ptrdiff_t>(packed));
  const std::ptrdiff_t step = from.component_stride.value_or(size);
  const auto source = [&](std::size_t element, std::size_t component) {
    return static_cast<const std::byte*>(from.data) +
           ((static_cast<std::ptrdiff_t>(element) * stride) + (static_cast<std::ptrdiff_t>(component) * step));
  };
  auto* const target = static_cast<std::byte*>(to.data);
  if (from.scalar == to.scalar && step == size && meaning != Meaning::srgb) {
    const std::size_t run = std::cmp_equal(stride, packed) && to.stride == packed ? from.count : 1;
    for (std::size_t element = 0; element < from.count; element += run) {
      std::memcpy(target + (element * to.stride), source(element, 0), run * packed);
    }
    return;
  }
  // Through doubles, so that each type needs one loop to read and one to write. A run of them stays in the cache.
  std::array<double, 256> run;  // NOLINT(cppcoreguidelines-pro-type-member-init): `read` fills what is used
  for (std::size_t first = 0; first < from.count; first += run.size()) {
    const std::span values{run.data(), std::min(run.size(), from.count - first)};
    for (std::size_t component = 0; component < from.components; ++component) {
      read(source(first, component), stride, from.scalar, meaning, values);
      if (meaning == Meaning::srgb && component < 3) {
        decode_srgb(values);
      }
      write(name, values, first, {target + (component * size_of(to.scalar)), to.scalar, to.stride}, meaning);
    }
  }
}

}  // namespace myriad
