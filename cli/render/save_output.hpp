#pragma once

#include <myriad/capture.hpp>
#include <myriad/scene.hpp>

#include "render/outputs.hpp"

namespace myriad::cli {

/// What a list of objects says of one, besides what the picture does.
struct ObjectNotes {
  std::string name;
  std::uint32_t label = 0;
};
/// By `Node::id`.
using NodeNotes = std::vector<ObjectNotes>;

[[nodiscard]] NodeNotes notes_of(const Scene& scene);

/// `notes` are needed for a list of objects alone.
void save(const Capture& capture, const Output& output, const NodeNotes* notes);

}  // namespace myriad::cli
