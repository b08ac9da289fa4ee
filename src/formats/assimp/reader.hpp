#pragma once

#include "formats/file_io.hpp"

namespace myriad::formats::assimp {

/// OBJ, STL, PLY, FBX, COLLADA or 3MF, told apart by content, or failing that by `name`, which starts each error.
[[nodiscard]] ModelData read(ByteSpan bytes, const std::string& name, const Resolver& resolve,
                             const ReadOptions& options);

}  // namespace myriad::formats::assimp
