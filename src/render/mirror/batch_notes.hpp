#pragma once

#include "render/mirror/appearance_table.hpp"

namespace myriad::render {

/// Adds a name that is not yet there, unless there are `most`.
void add_name(std::vector<std::string>& names, std::string name, std::size_t most);
inline constexpr std::size_t names_for_a_reason = 6;

/// What statistics need to know of a scene's batches. It outlives the frame, while the scene changes on.
struct BatchNotes {
  struct Batch {
    BatchKey key;
    std::vector<std::string> materials;
  };
  std::vector<Batch> batches;  ///< By id.
  std::vector<Batches::Placed> on_gpu;
  std::vector<std::string> single_copies;  ///< Materials on meshes with one user.

  BatchNotes(const detail::SceneState& scene, const AppearanceTable& appearances);
};

}  // namespace myriad::render
