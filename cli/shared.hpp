#pragma once

#include <algorithm>
#include <myriad/document.hpp>
#include <myriad/myriad.hpp>
#include <span>
#include <string>
#include <vector>

#include "commands.hpp"

// What several commands do.
namespace myriad::cli {

/// Prints a line on stderr.
void note(const std::string& message);

void warn(const std::vector<std::string>& warnings);

/// For a report that has unused files.
[[nodiscard]] std::string about_unused(const SaveReport& report);

/// Says so if it is a software driver.
void note_adapter(const Device& device);

[[nodiscard]] std::string message_of(const std::exception& error);

[[nodiscard]] ReadOptions read_options(const ModelArguments& model);
/// About how much of a load is `read`. The rest is `add`.
inline constexpr double reading_share = 0.7;

/// For a step that reports from 0 to 1, and takes the whole job from `from` to `to`.
[[nodiscard]] OnProgress part_of(const OnProgress& whole, double from, double to);

[[nodiscard]] SceneFile read(const ModelArguments& model, const OnProgress& on_progress = {});

/// Adds the file, with the scene and the variant that the arguments choose.
Opened add(Scene& scene, SceneFile file, const ModelArguments& model, const OnProgress& on_progress = {});

/// For the error of a flag that asks for motion where no clip is chosen.
[[nodiscard]] std::string needs_a_clip(Model model);

/// The index of the clip that the arguments choose, if they do.
[[nodiscard]] std::optional<std::size_t> chosen_clip(const Opened& opened, const ModelArguments& model);

/// Loops that clip, from the time that they choose.
void play(const Opened& opened, const ModelArguments& model);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& file);

template <class Item>
[[nodiscard]] std::vector<std::string> names_of(const std::vector<Item>& items) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  return names;
}
/// The first thousand distinct ones, in the order of the nodes.
[[nodiscard]] std::vector<std::string> node_names(const Scene& scene);
/// Of the nodes that hold them, in the order of `Scene::cameras`.
[[nodiscard]] std::vector<std::string> camera_names(const Scene& scene);
/// `0 "Day", 1 "Night"`, cut short if there are many.
[[nodiscard]] std::string numbered(const std::vector<std::string>& names);

/// At most about so many bytes, cut between characters, and then "...".
[[nodiscard]] std::string shortened(std::string text, std::size_t most);

/// The item with that index, or else with that name. `kind` is both its flag and its noun, such as "scene".
[[nodiscard]] std::size_t choose(const std::string& kind, const std::string& wanted,
                                 const std::vector<std::string>& names);

/// Does nothing for an empty path.
void save_trace(std::span<const FrameStats> frames, const std::filesystem::path& file);

}  // namespace myriad::cli
