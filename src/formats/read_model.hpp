#pragma once

#include "formats/file_io.hpp"

namespace myriad::formats {

/// Gets the bytes of a model's file under its own name, and those of each file that it names under that name.
using OnRead = std::function<void(const std::string& path, ByteSpan bytes)>;

/// As `read_model`. `on_read` may be empty.
[[nodiscard]] ModelData read_model_file(const std::filesystem::path& file, const ReadOptions& options,
                                        const OnRead& on_read);

}  // namespace myriad::formats
