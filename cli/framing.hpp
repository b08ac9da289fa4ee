#pragma once

#include <myriad/staging.hpp>

#include "commands.hpp"

// Chooses the camera for a model: from the flags that are given, and automatically for the rest.
namespace myriad::cli {

/// `turn` is added to the azimuth, in radians.
[[nodiscard]] FramingOptions framing_of(const CameraArguments& flags, double turn = 0);

/// Whether it is the camera that frames the model. `primary` is a document's, which is then not used.
[[nodiscard]] bool frames_by_itself(const CameraArguments& flags, const std::optional<Camera>& primary);

/// Its pose is in the world.
[[nodiscard]] Camera choose_camera(const Scene& scene, const CameraArguments& flags, Size picture,
                                   const std::optional<Camera>& primary = {});

/// The camera, rotated by this angle about the vertical axis through `pivot`.
[[nodiscard]] Camera turned(Camera camera, DVec3 pivot, DVec3 up, double radians);

}  // namespace myriad::cli
