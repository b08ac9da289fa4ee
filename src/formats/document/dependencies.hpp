#pragma once

#include <map>

#include "formats/document/fetching.hpp"
#include "formats/json.hpp"

namespace myriad::formats::document {

/// The files that one document or prefab names. Values of the wrong type are skipped here, and refused when decoded.
struct Dependencies {
  struct Use {
    Json first;
    std::uint64_t copies = 0;  ///< How many times its nodes are added.
  };
  std::map<std::pair<FileKind, std::string>, Use> files;  ///< By their normal paths.
  std::uint64_t nodes = 0;
};

[[nodiscard]] Dependencies find_dependencies(const JsonFile& text, const Assets& assets,
                                             const OnProgress& on_progress = {});

}  // namespace myriad::formats::document
