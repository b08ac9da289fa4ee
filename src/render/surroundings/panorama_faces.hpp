#pragma once

#include <myriad/jobs.hpp>
#include <myriad/surroundings.hpp>

// Turns any panorama into the faces of a cube. It is done on the CPU, where neither a source's size nor its range meets
// a device's limit.
namespace myriad::render {

/// The side, a power of two, of a cube that is about as sharp as the panorama.
[[nodiscard]] std::uint32_t cube_side(const Panorama& panorama);

/// Each texel is the mean of the panorama over it.
[[nodiscard]] HdrImage cube_face(const Panorama& panorama, std::uint32_t face, std::uint32_t side, JobRunner& jobs);

/// The next mip of a face. Texels count by their solid angle, so that energy is kept.
[[nodiscard]] HdrImage halve_face(const HdrImage& face, JobRunner& jobs);

}  // namespace myriad::render
