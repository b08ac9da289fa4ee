#pragma once

#include <map>

#include "formats/document/fetching.hpp"
#include "formats/json_text.hpp"

namespace myriad::formats::document {

/// What one text needs from outside. Values of the wrong kind are passed over here, and refused when it is decoded.
struct Dependencies {
  struct Use {
    Value first;
    std::uint64_t copies = 0;  ///< How many times its nodes are added.
  };
  std::map<std::pair<FileKind, std::string>, Use> files;  ///< By their normal paths.
  std::uint64_t nodes = 0;
};

[[nodiscard]] Dependencies find_dependencies(const Text& text, const Assets& assets,
                                             const OnProgress& on_progress = {});

}  // namespace myriad::formats::document
