// What the viewer does for a click or a key, without its widgets, which cost only what they show.
#include "trial.hpp"
#include "view/hierarchy.hpp"

namespace myriad::sweep {
namespace {

void edit_in_viewer(Trial& trial) {
  const Node root = trial.scene.add();
  const std::vector<Node> nodes = trial.add_boxes({.parent = root});
  trial.time_and_show("first frame", [] {});
  std::optional<viewer::Editor> editor;
  std::optional<viewer::Hierarchy> hierarchy;
  Trial::time("list the tree", [&] { hierarchy.emplace(editor.emplace(trial.scene)).update(); });
  const auto time_action = [&](std::string_view measure, const auto& action) {
    trial.time_and_show(measure, [&] {
      action(editor.value());
      editor.value().history().close();
      hierarchy.value().update();
    });
  };
  for (const auto& [what, node] : {std::pair<std::string, Node>{"one", nodes.back()}, {"all", root}}) {
    time_action("select " + what, [&](viewer::Editor& work) { work.select({node}); });
    time_action("move " + what, [](viewer::Editor& work) { work.move({0, 1, 0}); });
    time_action("duplicate " + what, [](viewer::Editor& work) { work.duplicate(); });
    time_action("delete " + what, [](viewer::Editor& work) { work.remove(); });
    time_action("undo " + what, [](viewer::Editor& work) { work.history().undo(); });
  }
  time_action("a frame of a search", [&](viewer::Editor&) { hierarchy.value().search("77"); });
}

constexpr std::array cases{Case{"viewer", {1000, 100'000, 1'000'000}, edit_in_viewer}};

}  // namespace

std::span<const Case> viewer_cases() { return cases; }

}  // namespace myriad::sweep
