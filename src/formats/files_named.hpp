#pragma once

#include <myriad/files.hpp>

namespace myriad::formats {

/// The files that reading a model or a document would open besides itself; of one that is broken, those before the
/// fault. glTF is only skimmed for them, and any other format is read.
[[nodiscard]] std::vector<std::filesystem::path> files_named_by(const std::filesystem::path& file, ReadOptions options);

}  // namespace myriad::formats
