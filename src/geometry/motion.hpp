#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <myriad/mesh_data.hpp>

// What level building needs to know of a mesh that joints or morph targets deform, whose poses it cannot know.
namespace myriad::geometry {

[[nodiscard]] bool can_deform(const MeshData& mesh);

/// A number for each vertex, which it shares with those that have the same joints, weights and morph deltas.
[[nodiscard]] std::vector<std::uint32_t> motion_groups(const MeshData& mesh);

/// The same, for vertices that are equal in everything. Numbers count up from 0, in the order of first use.
[[nodiscard]] std::vector<std::uint32_t> equal_groups(const MeshData& mesh);

/// How a vertex moves in three trial poses, a column each. In a pose, every joint turns about the middle of its
/// vertices and every morph target is applied, each in a direction of its own, so that they seldom cancel. Where this
/// is linear over a triangle, the triangle stands for the surface in any pose; elsewhere it is off by about the gap.
using Motion = glm::mat3;

/// For each vertex, in units of `scale`.
[[nodiscard]] std::vector<Motion> trial_motions(const MeshData& mesh, double scale);

[[nodiscard]] float gap_between(const Motion& first, const Motion& second);

}  // namespace myriad::geometry
