#pragma once

#include <myriad/document.hpp>
#include <span>

#include "commands.hpp"
#include "progress_bar.hpp"

// The steps that `convert` and `cook` share.
namespace myriad::cli {

// Where the progress bar stands once the file is read, and once it is in a scene.
inline constexpr double read_share = 0.3;
inline constexpr double added_share = 0.4;

/// Refuses an output that is an input. The first input is the file that is converted, and may be updated in place.
void check_output(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// Reads the file, and checks `output` against all that it names.
[[nodiscard]] SceneFile read_for(const std::filesystem::path& output, const ModelArguments& arguments,
                                 ProgressBar& bar);

/// The bytes of any model or scene document as a .glb. Warns of what is left out.
[[nodiscard]] std::vector<std::byte> as_glb(const std::filesystem::path& output, const ModelArguments& arguments,
                                            ProgressBar& bar);

}  // namespace myriad::cli
