#pragma once

#include <myriad/scene.hpp>

#include "commands.hpp"

// The camera that a model gets, from the flags where they are given and by itself where not.
namespace myriad::cli {

[[nodiscard]] Camera choose_camera(const Scene& scene, const CameraArguments& flags, Size picture);

}  // namespace myriad::cli
