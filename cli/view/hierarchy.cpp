#include "view/hierarchy.hpp"

#include <algorithm>
#include <myriad/text.hpp>

#include "view/property_rows.hpp"

namespace myriad::viewer {

Hierarchy::Hierarchy(const Editor& editor) : editor_{editor} {
  const std::vector<Node> roots = editor.scene().roots();
  constexpr std::size_t few = 8;
  if (roots.size() <= few) {
    open_.insert(roots.begin(), roots.end());
  }
}

void Hierarchy::list_tree() {
  struct Level {
    std::vector<Node> nodes;
    std::size_t next = 0;
  };
  std::vector<Level> levels;
  levels.push_back({editor_.scene().roots()});
  while (!levels.empty()) {
    if (levels.back().next == levels.back().nodes.size()) {
      levels.pop_back();
    } else if (const Node node = levels.back().nodes[levels.back().next++]; editor_.exists(node)) {
      rows_.push_back({node, static_cast<std::uint32_t>(levels.size() - 1)});
      if (is_open(node)) {
        levels.push_back({node.children()});
      }
    }
  }
}

void Hierarchy::update(std::size_t budget) {
  if (listed_ != editor_.structure()) {
    listed_ = editor_.structure();
    rows_.clear();
    parents_.clear();
    searched_ = 0;
    candidates_ = filtered() ? editor_.scene().nodes() : std::vector<Node>{};
    if (!filtered()) {
      list_tree();
    }
  }
  for (; searching() && budget > 0; --budget) {
    const Node node = candidates_[searched_++];
    if (editor_.exists(node) &&
        lower_case(label_of(node) + searchable_text(node.properties())).find(wanted_) != std::string::npos) {
      rows_.push_back({node});
    }
  }
}

bool Hierarchy::has_children(Node node) {
  const auto [entry, fresh] = parents_.try_emplace(node);
  if (fresh) {
    entry->second = std::ranges::any_of(node.children(), [this](Node child) { return editor_.exists(child); });
  }
  return entry->second;
}

void Hierarchy::set_open(Node node, bool open) {
  const bool changed = open ? open_.insert(node).second : open_.erase(node) > 0;
  if (changed && !filtered()) {
    listed_.reset();
  }
}

std::optional<std::size_t> Hierarchy::reveal(Node node) {
  for (Node above = node.parent(); above; above = above.parent()) {
    set_open(above, true);
  }
  update(0);
  const auto found = std::ranges::find(rows_, node, &Row::node);
  return found == rows_.end() ? std::nullopt : std::optional<std::size_t>{found - rows_.begin()};
}

void Hierarchy::search(const std::string& text) {
  if (std::string wanted = lower_case(text); wanted != wanted_) {
    wanted_ = std::move(wanted);
    listed_.reset();
  }
}

}  // namespace myriad::viewer
