#pragma once

#include <cstdint>

// What the rest of the scene tells players, skins and morph targets.
namespace myriad::detail {

struct SceneState;

/// After the scene's clock has moved.
void advance_players(SceneState& scene);
/// Of a node that has a player.
void remove_player(SceneState& scene, std::uint32_t node);

/// Of a node that has a deformer.
void remove_deformer(SceneState& scene, std::uint32_t node);
/// The slot of a node that has a deformer gained, lost or changed its mesh.
void deformed_part_changed(SceneState& scene, std::uint32_t slot);
/// Its vertices were rewritten, or it was replaced or removed.
void mesh_changed(SceneState& scene, std::uint32_t mesh);
/// Brings pose sizes and pose bounds up to date. Costs O(nodes whose clips, parts or hand-set values changed).
void settle_deformers(SceneState& scene);
/// Starts over with none.
void reset_rigs(SceneState& scene);

}  // namespace myriad::detail
