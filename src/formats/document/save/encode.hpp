#pragma once

#include "formats/document/record.hpp"
#include "formats/document/save/fields.hpp"

// From Records to JSON.
namespace myriad::formats::document {

struct EncodedComponent {
  std::string_view id;
  Fields fields;
  bool optional = false;  ///< If it has only defaults, it is neither added nor removed.
};

struct Encoded {
  Fields transform;
  Fields added;
  std::vector<EncodedComponent> components{};

  /// The fields of a new component.
  Fields& add(std::string_view id, bool optional = false) {
    return components.emplace_back(id, Fields{added.whole()}, optional).fields;
  }
};

/// All but its name. `whole` is as in Fields.
[[nodiscard]] Encoded encode(const Record& record, bool whole);
/// The document's added keys.
[[nodiscard]] Fields encode(const HeadRecord& head, bool whole);

void encode_view(const Record& record, Encoded& node);
void encode_objects(const Record& record, Encoded& node);

/// The number with the fewest decimals near `exact` that `fits`, or else `exact`.
template <class Fits>
[[nodiscard]] double tidy(double exact, const Fits& fits) {
  double scale = 1;
  for (int decimals = 0; decimals < 10; ++decimals, scale *= 10) {
    if (const double rounded = (std::round(exact * scale) / scale) + 0.0; fits(rounded)) {
      return rounded;
    }
  }
  return exact;
}

/// The number of `unit`s that gives just this value back.
[[nodiscard]] inline double in_units(float value, double unit) {
  return tidy(value / unit, [&](double count) { return static_cast<float>(count * unit) == value; });
}

template <class Enum>
[[nodiscard]] std::string_view word_of(Enum value, std::span<const std::string_view> words) {
  return words[static_cast<std::size_t>(value)];
}

template <class Enum>
[[nodiscard]] std::optional<std::string_view> word_of(const std::optional<Enum>& value,
                                                      std::span<const std::string_view> words) {
  return value ? std::optional{word_of(*value, words)} : std::nullopt;
}

}  // namespace myriad::formats::document
