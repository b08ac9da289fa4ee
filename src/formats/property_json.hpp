#pragma once

#include <myriad/properties.hpp>

#include "formats/json.hpp"

namespace myriad::formats {

/// Of a JSON object. Raises an error at a value that nests too deep, or at a number that no double holds.
[[nodiscard]] Properties properties_of(Json object);

}  // namespace myriad::formats
