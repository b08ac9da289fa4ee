#include "formats/document/read_ahead.hpp"

#include "base/parallel.hpp"

namespace myriad::formats::document {
namespace {

constexpr std::size_t nodes_ahead = 2048;
constexpr std::size_t nodes_for_a_job = 64;

}  // namespace

ReadAhead::ReadAhead(JobRunner& jobs, Json nodes, double metre)
    : jobs_{jobs}, metre_{metre}, lists_{Entries{nodes.is(Kind::array) ? nodes : Json{}}} {}

void ReadAhead::decode_more() {
  nodes_.clear();
  next_ = 0;
  while (!lists_.empty() && nodes_.size() < nodes_ahead) {
    if (!lists_.back().next()) {
      lists_.pop_back();
    } else if (const Json children = nodes_.emplace_back(lists_.back().value()).find("children");
               children.is(Kind::array)) {
      lists_.emplace_back(children);
    }
  }
  decoded_.resize(nodes_.size());
  parallel_for(jobs_, nodes_.size(), nodes_for_a_job, [&](std::size_t begin, std::size_t end) {
    Reading reading{.metre = metre_};
    for (std::size_t index = begin; index < end; ++index) {
      try {
        decoded_[index].emplace(reading, nodes_[index]);
      } catch (const Error&) {
        reading = {.metre = metre_};
      }
      if (!reading.warnings.listed.empty()) {
        decoded_[index].reset();
        reading.warnings = {};
      }
    }
  });
}

Decoded* ReadAhead::take(Json node) {
  while (next_ < nodes_.size() || !lists_.empty()) {
    if (next_ == nodes_.size()) {
      decode_more();
    } else if (nodes_[next_++] == node) {  // a load skips the children of a link to a prefab
      std::optional<Made>& found = decoded_[next_ - 1];
      return found ? &found->decoded : nullptr;
    }
  }
  return nullptr;
}

}  // namespace myriad::formats::document
