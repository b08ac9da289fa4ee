#pragma once

#include <cstdint>
#include <functional>
#include <myriad/scene.hpp>
#include <span>
#include <string_view>

#include "commands.hpp"

// The scenes that `bench` times. They match the drivers in bench/, and use nothing but the public API.
namespace myriad::cli {

/// Brings the scene and the camera to a frame.
using Step = std::function<void(std::uint32_t frame)>;

struct Workload {
  Scene& scene;
  Camera& camera;
  std::uint32_t count = 0;
  const WorkloadArguments& flags;
  DrawArguments& draw;  ///< A workload fits the shadows to its scene.
};

struct WorkloadKind {
  std::string_view name;
  std::uint32_t default_count = 0;
  Step (*add_objects)(const Workload&) = nullptr;
  bool can_move = false;
  bool takes_model = false;
  bool has_shadows = false;  ///< Unless a flag says otherwise.
};

[[nodiscard]] std::span<const WorkloadKind> workload_kinds();

/// Gives the scene the light, and returns the camera, that all workloads start from.
[[nodiscard]] Camera set_stage(Scene& scene, ShadowSettings& shadows);

/// A repeatable number in [0, 1).
[[nodiscard]] double hash(std::uint32_t n);

}  // namespace myriad::cli
