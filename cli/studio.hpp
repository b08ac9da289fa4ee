#pragma once

#include <myriad/scene.hpp>

#include "commands.hpp"

// The camera and the light that a model gets, from the flags where they are given and by itself where not.
namespace myriad::cli {

[[nodiscard]] Camera choose_camera(const Scene& scene, const CameraArguments& flags, Size picture);

/// Adds what the flags ask for. With no flags, and unless the scene has lights, that is a key, a fill and ambient.
void add_lights(Scene& scene, const Camera& camera, const LightArguments& flags);

}  // namespace myriad::cli
