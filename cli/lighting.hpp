#pragma once

#include <myriad/scene.hpp>

#include "commands.hpp"

// The light, surroundings and shadows that a scene gets, from the flags where they are given and by itself where not.
namespace myriad::cli {

/// Adds the environment, sky and fog that the flags ask for. The studio turns with the camera.
void add_surroundings(Scene& scene, const Camera& camera, const DrawArguments& draw);

/// Lights a model, and returns the view to draw it with. With no light flags, it gets the studio and a sun.
[[nodiscard]] ViewSettings light_model(Scene& scene, const Camera& camera, const RenderArguments& arguments);

}  // namespace myriad::cli
