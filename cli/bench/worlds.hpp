#pragma once

#include "bench/workloads.hpp"

// The scenes of the workload `views`. Each fills in a camera for each view. bench/mujoco_views.py has their twins.
namespace myriad::cli {

/// Worlds of a table and twenty things, which all move.
[[nodiscard]] Step tables(Scene& scene, std::span<Camera> cameras);
/// Worlds of a model on a floor. Each of its nodes with the property "axis" swings about that; with none, it turns.
[[nodiscard]] Step robots(Scene& scene, std::span<Camera> cameras, const std::filesystem::path& model);
/// Cameras that turn, all over the field of a million.
[[nodiscard]] Step one_world(Scene& scene, std::span<Camera> cameras, DrawArguments& draw);

}  // namespace myriad::cli
