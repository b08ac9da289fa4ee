#pragma once

#include <myriad/staging.hpp>

#include "commands.hpp"

// The light and the surroundings that the flags ask for.
namespace myriad::cli {

/// The panorama that --environment names, or an empty path.
[[nodiscard]] std::filesystem::path panorama_file(const DrawArguments& draw);

/// What is in that file, if there is one.
[[nodiscard]] std::optional<Panorama> read_environment(const DrawArguments& draw, const ReadLimits& limits = {});

/// Reads that file, unless it is given as `panorama`.
[[nodiscard]] StageOptions stage_options(const LightArguments& lights, const DrawArguments& draw,
                                         std::optional<Panorama> panorama = {});

/// Changes only what a flag is given for.
void set_sky_and_fog(Scene& scene, const DrawArguments& draw);

/// The flags, on top of a file's own settings.
[[nodiscard]] ViewSettings view_settings(const DrawArguments& draw, const Stage& stage, ViewSettings of_file = {});

/// Just the environment, sky and fog that flags are given for, in a scene that has its own light.
void add_surroundings(Scene& scene, const DrawArguments& draw);

}  // namespace myriad::cli
