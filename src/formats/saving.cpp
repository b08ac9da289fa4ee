#include <myriad/saving.hpp>

#include "formats/file_io.hpp"

namespace myriad {

namespace fs = std::filesystem;

void save_bytes(std::span<const std::byte> bytes, const fs::path& file, const fs::path& like) {
  formats::save_file(file, {bytes}, like);
}

fs::path written_file(const fs::path& path) {
  constexpr int most_links = 40;
  fs::path real = formats::resolved(path, "write");
  std::error_code ignored;
  for (int links = 0; links < most_links && fs::is_symlink(real, ignored); ++links) {
    real = formats::resolved(real.parent_path() / fs::read_symlink(real, ignored), "write");
  }
  return real;
}

std::string draft_prefix(const fs::path& file) {
  return ".myriad-" + std::to_string(std::hash<std::string>{}(utf8(file.filename()))) + '-';
}

}  // namespace myriad
