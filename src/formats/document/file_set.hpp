#pragma once

#include <map>

#include "formats/file_io.hpp"

namespace myriad::formats::document {

/// Where the files that a document names came from. A save may name them again only if they are beside it, and still
/// hold what was read.
struct FileSet {
  /// Of files' bytes, by the paths that the resolver found them at. They are never stored.
  using Hashes = std::map<std::string, std::size_t>;

  std::filesystem::path file;  ///< The document, or a model that was opened itself. Empty if it came from memory.
  std::filesystem::path link;  ///< In another folder, if the document was opened through one.
  std::filesystem::path root;  ///< As in ReadOptions.
  bool of_model = false;
  /// Each as it is named, and as the resolver found it.
  std::map<std::string, std::string> paths;
  /// For each file that the document names: itself, and a model's buffers and images.
  std::map<std::string, Hashes> hashes;

  /// Looks beside `file`, and then beside `link`.
  [[nodiscard]] Resolver resolver(ReadOptions options = {}) const;
};

[[nodiscard]] inline std::size_t hash_of(ByteSpan bytes) { return std::hash<std::string_view>{}(as_text(bytes)); }

}  // namespace myriad::formats::document
