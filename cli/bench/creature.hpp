#pragma once

#include <myriad/model.hpp>

namespace myriad::cli {

/// A four-legged animal of 490 triangles and 14 joints, with three clips, for a crowd that needs no file.
[[nodiscard]] ModelData creature();

}  // namespace myriad::cli
