#pragma once

#include "formats/document/contents.hpp"

namespace myriad::formats::document {

/// Adds a document's nodes and assets. Each node goes into `added` at once, so that the caller can take a load that
/// fails back. With `owned`, the contents are moved from.
[[nodiscard]] Opened add_document(Scene& scene, const Contents& contents, bool owned, const OpenOptions& options,
                                  std::vector<Node>& added);

}  // namespace myriad::formats::document
