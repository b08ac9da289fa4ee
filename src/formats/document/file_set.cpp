#include "formats/document/file_set.hpp"

#include "formats/folder_resolver.hpp"

namespace myriad::formats::document {

Resolver FileSet::resolver(ReadOptions options) const {
  options.root = root;
  Resolver beside_file = folder_resolver(file, options);
  if (link.empty()) {
    return beside_file;
  }
  return [first = std::move(beside_file), second = folder_resolver(link, options)](const std::string& path) {
    try {
      return first(path);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::io) {
        throw;
      }
    }
    return second(path);
  };
}

}  // namespace myriad::formats::document
