#include "render/loaded_scene.hpp"

#include <fmt/format.h>

#include <myriad/cost_report.hpp>
#include <ranges>

#include "lighting.hpp"
#include "shared.hpp"

namespace myriad::cli {

LoadedScene::LoadedScene(const ModelArguments& model, const OnProgress& on_progress) : model_{model} {
  SceneFile file = read(model, part_of(on_progress, 0, reading_share));
  if (file.document) {
    document_ = file;
  }
  open(std::move(file), part_of(on_progress, reading_share, 1));
}

void LoadedScene::open(SceneFile file, const OnProgress& on_progress) {
  Scene fresh{file.scene_options};
  opened_ = add(fresh, std::move(file), model_, on_progress);
  scene_ = std::move(fresh);
  own_sky_ = scene_.sky();
  own_fog_ = scene_.fog();
  marks_.clear();
  stage_.reset();
  seconds_ = 0;
  steps_ = 0;
}

void LoadedScene::reset(std::optional<std::size_t> clip, double seconds) {
  if (document_ && steps_ > 0 && (steps_ > 1 || seconds != seconds_)) {
    open(*document_, {});
  }
  for (const Mark& mark : marks_ | std::views::reverse) {
    mark.node.set_label(mark.label);
    mark.node.set_selected(mark.selected);
  }
  marks_.clear();
  scene_.set_sky(own_sky_);
  scene_.set_fog(own_fog_);
  if (stage_ && (light_.ground || has_moved_ || clip != clip_ || seconds != seconds_)) {
    remove_stage();  // it was fitted to another pose, or has a ground that must not be framed
  }
  if (clip != clip_) {
    const Player player = opened_.roots.front().player();
    clip ? player.play(*clip, {.loop = false}) : player.stop();
    clip_ = clip;
    seconds_ = 0;
  }
  advance_to(seconds);
}

void LoadedScene::advance_to(double seconds) {
  if (seconds == seconds_) {
    return;
  }
  if (document_) {
    ++steps_;
    scene_.advance(seconds - seconds_);
  } else if (clip_) {
    opened_.roots.front().player().seek(seconds);
  }
  seconds_ = seconds;
  has_moved_ = true;
}

void LoadedScene::apply_options(const RenderArguments& arguments, StageOptions light) {
  light.authored = document_.has_value();
  if (stage_ && light != light_) {
    remove_stage();
  }
  for (const std::string& name : arguments.selected) {
    for (const Node node : nodes_to_mark("--select", name)) {
      node.set_selected(true);
    }
  }
  for (const auto& [name, label] : arguments.labelled) {
    for (const Node node : nodes_to_mark("--label", name)) {
      node.set_label(label);
    }
  }
  if (opened_.default_sun) {
    opened_.default_sun.set_visible(!light.toward_sun && !light.sun_intensity);
  }
  if (!stage_) {
    stage_.emplace(scene_, light);
    light_ = std::move(light);
    has_moved_ = false;
  }
  set_sky_and_fog(scene_, arguments.draw);
}

std::vector<Node> LoadedScene::nodes_to_mark(const std::string& flag, const std::string& name) {
  std::vector<Node> nodes;
  for (const Node top : scene_.nodes()) {
    if (top.name() == name) {
      top.traverse([&](Node node) {
        nodes.push_back(node);
        marks_.push_back({node, node.label(), node.selected()});
      });
    }
  }
  if (nodes.empty() || name.empty()) {
    throw UsageError{
        fmt::format("{} {}: the scene has no node of this name; it has {}", flag, name, numbered(node_names(scene_)))};
  }
  return nodes;
}

void LoadedScene::remove_stage() {
  stage_->strike(scene_);
  stage_.reset();
}

std::uint64_t LoadedScene::bytes() const {
  constexpr std::uint64_t bytes_a_node = 300;
  std::uint64_t total = scene_.node_count() * bytes_a_node;
  for (const Mesh mesh : scene_.meshes()) {
    total += geometry_bytes(mesh.data());
  }
  for (const Texture texture : scene_.textures()) {
    total += level_bytes(texture.format(), texture.size());
  }
  return document_ ? 2 * total : total;
}

}  // namespace myriad::cli
