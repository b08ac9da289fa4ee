#include "shared.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <myriad/saving.hpp>
#include <myriad/text.hpp>
#include <set>

#include "progress_bar.hpp"

namespace myriad::cli {
namespace {

OpenOptions open_options(const ModelArguments& model, const OnProgress& on_progress) {
  OpenOptions options{.read = read_options(model), .placeholders = model.placeholders};
  options.read.on_progress = on_progress;
  return options;
}

}  // namespace

void note(const std::string& message) {
  ProgressBar::erase();
  fmt::print(stderr, "myriad: {}\n", message);
}

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    note("warning: " + warning);
  }
}

std::string about_unused(const SaveReport& report) {
  const std::size_t more = report.unused.size() - 1;
  return fmt::format("the document no longer needs {}{}; delete what no other document names",
                     utf8(report.unused.front()), more > 0 ? fmt::format(" (and {} more)", more) : "");
}

void note_adapter(const Device& device) {
  if (device.adapter().kind == AdapterKind::software) {
    note(fmt::format("drawing with a software driver, {}; a GPU would be much faster", device.adapter().name));
  }
}

std::string message_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

ReadOptions read_options(const ModelArguments& model) { return {.root = model.root, .limits = model.limits}; }

OnProgress part_of(const OnProgress& whole, double from, double to) {
  const auto scaled = [=](double done) { return whole(std::lerp(from, to, done)); };
  return whole ? OnProgress{scaled} : OnProgress{};
}

SceneFile read(const ModelArguments& model, const OnProgress& on_progress) {
  return read_scene_file(model.file, open_options(model, on_progress));
}

Opened add(Scene& scene, SceneFile file, const ModelArguments& model, const OnProgress& on_progress) {
  OpenOptions options = open_options(model, on_progress);
  const ModelData none;
  const ModelData& data = file.model ? *file.model : none;
  if (model.scene) {
    options.model_scene = choose("scene", *model.scene, names_of(data.scenes));
  }
  if (model.variant) {
    options.variant = data.variants[choose("variant", *model.variant, data.variants)];
  }
  return add_file(scene, std::move(file), options);
}

std::string needs_a_clip(Model model) {
  return "a model moves only by a clip, so choose one with --animation; it has " + numbered(names_of(model.clips()));
}

std::optional<std::size_t> chosen_clip(const Opened& opened, const ModelArguments& model) {
  if (!model.animation) {
    if (opened.model && model.seconds) {
      throw UsageError{"--time: " + needs_a_clip(opened.model)};
    }
    return std::nullopt;
  }
  if (!opened.model) {
    throw UsageError{"--animation: a scene document has no clips to choose from; --time alone moves all of it"};
  }
  return choose("animation", *model.animation, names_of(opened.model.clips()));
}

void play(const Opened& opened, const ModelArguments& model) {
  if (const std::optional<std::size_t> clip = chosen_clip(opened, model)) {
    opened.roots.front().play(*clip, {.time = model.seconds});
  }
}

std::string extension_of(const std::filesystem::path& file) { return lower_case(utf8(file.extension())); }

std::vector<std::string> node_names(const Scene& scene) {
  constexpr std::size_t most = 1000;
  std::vector<std::string> names;
  std::set<std::string> seen{""};
  for (const Node node : scene.nodes()) {
    if (names.size() < most && seen.insert(node.name()).second) {
      names.push_back(node.name());
    }
  }
  return names;
}

std::vector<std::string> camera_names(const Scene& scene) {
  const std::vector<Camera> cameras = scene.cameras();
  std::vector<std::string> names(cameras.size());
  std::ranges::transform(cameras, names.begin(), [](const Camera& camera) { return camera.node.name(); });
  return names;
}

std::string numbered(const std::vector<std::string>& names) {
  constexpr std::size_t most = 20;
  std::string list = names.empty() ? "none" : "";
  for (std::size_t index = 0; index < std::min(names.size(), most); ++index) {
    list += fmt::format("{}{} \"{}\"", index == 0 ? "" : ", ", index, names[index]);
  }
  return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

std::string shortened(std::string text, std::size_t most) {
  if (text.size() <= most) {
    return text;
  }
  while (most > 0 && (text[most] & 0xc0) == 0x80) {
    --most;
  }
  return text.replace(most, text.npos, "...");
}

std::size_t choose(const std::string& kind, const std::string& wanted, const std::vector<std::string>& names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (wanted == std::to_string(index)) {
      return index;
    }
  }
  const auto named = std::ranges::find(names, wanted);
  if (named == names.end()) {
    throw UsageError{fmt::format("--{0} {1}: the file has no such {0}; it has {2}", kind, wanted, numbered(names))};
  }
  return static_cast<std::size_t>(named - names.begin());
}

void save_trace(std::span<const FrameStats> frames, const std::filesystem::path& file) {
  if (!file.empty()) {
    const std::string trace = to_trace(frames);
    save_bytes(std::as_bytes(std::span{trace}), file);
  }
}

}  // namespace myriad::cli
