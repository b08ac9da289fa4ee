#pragma once

#include "bench/workloads.hpp"

// The workloads in which most objects are in view. The camera circles each from outside or above.
namespace myriad::cli {

/// Balls about a pixel wide, each with its own colour, at random in a cube.
Step scatter(const Workload& workload);
/// The same, blended.
Step ghosts(const Workload& workload);
/// Copies of a bumpy ring of 500,000 triangles, on a grid.
Step statues(const Workload& workload);
/// Trees of 1,000 masked, double-sided leaves.
Step forest(const Workload& workload);
/// Coloured points on hills, in no spatial order.
Step cloud(const Workload& workload);
/// Rings of 1,152 triangles, each with a mesh and a material of its own.
Step assembly(const Workload& workload);

}  // namespace myriad::cli
