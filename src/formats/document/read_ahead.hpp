#pragma once

#include <myriad/jobs.hpp>

#include "formats/document/decode.hpp"

namespace myriad::formats::document {

/// Decodes a document's nodes on all cores, a few thousand ahead of a load that takes them parents first.
class ReadAhead {
 public:
  /// `nodes` is the document's array of them, or anything else for none. `metre` is as in Reading.
  ReadAhead(JobRunner& jobs, Json nodes, double metre);

  /// Valid until the next call. Null for a node that gives a warning or an error, which the load must decode itself, so
  /// that those come in order.
  [[nodiscard]] Decoded* take(Json node);

 private:
  void decode_more();

  JobRunner& jobs_;
  double metre_;
  std::vector<Entries> lists_;
  std::vector<Json> nodes_;
  /// A Decoded is large, so it is made where it stays.
  struct Made {
    Made(Reading& reading, Json node) : decoded{decode_node(reading, node)} {}
    Decoded decoded;
  };
  std::vector<std::optional<Made>> decoded_;
  std::size_t next_ = 0;
};

}  // namespace myriad::formats::document
