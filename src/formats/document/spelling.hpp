#pragma once

#include <limits>
#include <span>
#include <string>

// Suggesting the name that a misspelt one was meant to be.
namespace myriad::formats::document {

/// The one of `known` that is the fewest edits away from `name`. Empty if that is more than `most_edits`.
[[nodiscard]] std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known,
                                            std::size_t most_edits = std::numeric_limits<std::size_t>::max());
/// ` (did you mean "cube"?)`, or nothing for an empty name.
[[nodiscard]] std::string suggestion(std::string_view nearest);

}  // namespace myriad::formats::document
