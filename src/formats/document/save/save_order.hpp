#pragma once

#include <bitset>

#include "formats/document/source_map.hpp"
#include "scene/rigs/bindings.hpp"

namespace myriad::formats::document {

/// A bit for each of position, rotation and scale that the player sets, on the node that stands for this bone.
[[nodiscard]] std::bitset<3> posed_properties(const detail::Binding& player, std::uint32_t bone);
/// Copies the properties whose bits are set.
void take_pose(NodeTree& into, const NodeTree& from, std::bitset<3> properties);

/// The nodes of a scene that a save takes, in the order in which it writes them: parents first.
struct SaveOrder {
  struct Entry {
    std::uint32_t slot = 0;
    std::uint32_t parent = detail::none;  ///< An entry.
    std::uint32_t end = 0;                ///< Past the last entry below it.
    std::uint32_t id = 0;                 ///< As in Record.
    bool implied = false;                 ///< It is not written, as an ancestor names its model or prefab.
    bool names_model = false;             ///< It is a copy of a model that nobody has edited.
    bool names_prefab = false;
  };

  std::vector<Entry> entries;
  std::vector<std::uint32_t> entry_of_slot;  ///< `none` for what is left out.
  /// Of the entries that have players. They name only nodes that are saved.
  std::map<std::uint32_t, detail::Binding> players;
  /// By the slot of a node with a `camera`: the extra node that a load added for its lens. That node is not saved.
  std::unordered_map<std::uint32_t, Node> lenses;
  bool lacks_default_sun = false;  ///< It is left out, as the next load adds it again.
  bool has_light = false;

  SaveOrder(const Scene& scene, const SaveOptions& options);

  /// Marks the copies of models that are as they were spawned, so that a name can stand for them. `surface_of` gives
  /// what an entry's components change in their materials. Then gives ids to the nodes that players name.
  void find_plain_copies(const Scene& scene, Node camera, const std::function<Surface(std::uint32_t)>& surface_of);

 private:
  void add_subtree(const detail::SceneState& scene, std::uint32_t root, const SaveOptions& options);
  void give_ids();
};

}  // namespace myriad::formats::document
