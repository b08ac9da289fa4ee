#pragma once

#include <myriad/properties.hpp>

#include "formats/json_text.hpp"

namespace myriad::formats {

/// Of a JSON object. Raises an error at a value that nests too deep, or at a number that no double holds.
[[nodiscard]] Properties properties_of(Value object);

}  // namespace myriad::formats
