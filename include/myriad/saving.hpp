#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

// Saving files of your own as safely as Myriad saves its own. Any thread may call these.
namespace myriad {

/// Writes a draft beside `file`, waits until the disk has it, and renames it. A reader sees the old file or the new
/// one, whole, even after a power cut. The file keeps its permissions; a new one gets those of `like`, if that exists.
void save_bytes(std::span<const std::byte> bytes, const std::filesystem::path& file,
                const std::filesystem::path& like = {});

/// The file that a save to `path` replaces or makes: absolute, and with links followed, even to a file not yet there.
[[nodiscard]] std::filesystem::path written_file(const std::filesystem::path& path);

/// How the names of `file`'s drafts start, for removing those that a killed process left.
[[nodiscard]] std::string draft_prefix(const std::filesystem::path& file);

}  // namespace myriad
