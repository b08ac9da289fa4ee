#pragma once

#include <myriad/files.hpp>

namespace myriad {

/// The files that reading a model or a scene document would open besides itself, for copying or watching them.
/// A broken file raises no error, and gives those that it names before the fault. glTF is only scanned for them; any
/// other format is read in full. Any thread may call it. The browser's build lacks it.
[[nodiscard]] std::vector<std::filesystem::path> files_named_by(const std::filesystem::path& file,
                                                                ReadOptions options = {});

}  // namespace myriad
