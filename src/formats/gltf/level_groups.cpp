#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "formats/gltf/level_merger.hpp"

namespace myriad::formats::gltf {
namespace {

using Index = ModelData::Index;

/// Each level gives way at half the size of the one before, the finest at half the view's height.
std::vector<float> default_limits(std::size_t levels) {
  std::vector<float> limits;
  for (float limit = 0.5F; limits.size() + 1 < levels; limit /= 2) {
    limits.push_back(limit);
  }
  return limits;
}

/// MSFT_screencoverage is a share of the screen's area, and a limit is a share of its height. The last value, below
/// which nothing is drawn, is not used: our coarsest level never stops drawing.
std::vector<float> limits_of(Document& document, Json node, std::size_t levels) {
  if (!node["extras"].is(Kind::object) || !node["extras"]["MSFT_screencoverage"]) {
    return default_limits(levels);
  }
  const Json coverage = node["extras"]["MSFT_screencoverage"];
  std::vector<float> limits;
  for (std::size_t level = 0; level + 1 < levels; ++level) {
    const double area = level < coverage.size() ? coverage.at(level).number() : 0;
    const auto limit = static_cast<float>(std::sqrt(std::max(area, 0.0)));
    if (limit == 0 || (level > 0 && limit >= limits.back())) {
      document.warn(coverage, "must fall from level to level and stay above 0; default limits are used");
      return default_limits(levels);
    }
    limits.push_back(limit);
  }
  return limits;
}

struct LevelName {
  std::string stem;  ///< The name without the level's number.
  std::uint32_t level = 0;
};

/// "Tree_LOD2", in either case, or "Tree_LOD2.001", as Blender names a copy.
std::optional<LevelName> parse_level_name(std::string_view name) {
  constexpr std::string_view marker = "_lod";
  const std::size_t at = lower_case(name).rfind(marker);
  if (at == name.npos) {
    return {};
  }
  std::uint32_t level = 0;
  const char* end = name.data() + name.size();
  const auto [after, error] = std::from_chars(name.data() + at + marker.size(), end, level);
  const std::string_view tail{after, end};
  const bool is_copy = tail.starts_with('.') && tail.find_first_not_of("0123456789", 1) == tail.npos;
  if (error != std::errc{} || !(tail.empty() || is_copy)) {
    return {};
  }
  return LevelName{std::string{name.substr(0, at + marker.size())}.replace(at, marker.size(), marker).append(tail),
                   level};
}

class GroupFinder {
 public:
  GroupFinder(Document& document, ModelData& model) : document_{document}, nodes_{document["nodes"]}, model_{model} {}

  void find_declared() {
    for (Index node = 0; node < model_.nodes.size(); ++node) {
      for (const Json id : nodes_.at(node).extension("MSFT_lod")["ids"].items()) {
        if (id.index_in(nodes_) == node) {
          id.fail("nodes[{}] cannot be its own coarser level", node);
        }
        coarser_[node].push_back(id.index_in(nodes_));
        declared_.insert({node, id.index_in(nodes_)});
      }
    }
  }

  /// Levels with the same name more than once are paired in their order.
  void find_named(std::span<const Index> siblings) {
    std::map<std::pair<std::string, std::uint32_t>, std::size_t> seen;
    std::map<std::pair<std::string, std::size_t>, std::map<std::uint32_t, Index>> families;
    for (const Index node : siblings) {
      if (const auto name = parse_level_name(model_.nodes[node].name); name && !declared_.contains(node)) {
        families[{name->stem, seen[{name->stem, name->level}]++}][name->level] = node;
      }
    }
    for (const auto& [name, levels] : families) {
      if (levels.size() > 1 && !coarser_.contains(levels.begin()->second)) {
        std::vector<Index>& coarser = coarser_[levels.begin()->second];
        std::transform(std::next(levels.begin()), levels.end(), std::back_inserter(coarser),
                       [](const auto& level) { return level.second; });
      }
    }
  }

  /// Takes coarser levels out of a list that has their finest, or that belongs to it, so that they are not drawn too.
  void detach(std::vector<Index>& siblings, std::optional<Index> parent) {
    std::set<Index> levels;
    const auto add_levels_of = [&](Index node) {
      if (const auto found = coarser_.find(node); found != coarser_.end() && !levels.contains(node)) {
        levels.insert(found->second.begin(), found->second.end());
      }
    };
    if (parent) {
      add_levels_of(*parent);
      for (const Index child : siblings) {
        if (levels.contains(child)) {
          below_finest_.insert({*parent, child});
        }
      }
    }
    std::ranges::for_each(siblings, add_levels_of);
    std::erase_if(siblings, [&](Index node) { return levels.contains(node); });
  }

  void group() {
    find_declared();
    for (Index node = 0; node < model_.nodes.size(); ++node) {
      find_named(model_.nodes[node].children);
      detach(model_.nodes[node].children, node);
    }
    for (ModelData::Scene& scene : model_.scenes) {
      find_named(scene.roots);
      detach(scene.roots, {});
    }
    if (document_["scenes"].size() == 0) {  // then every node without a parent was made a root
      std::erase_if(model_.scenes[0].roots,
                    [&](Index node) { return declared_.contains(node) && !coarser_.contains(node); });
    }
    LevelMerger merger{document_, model_};
    for (auto& [finest, coarser] : coarser_) {
      const Json json = nodes_.at(finest);
      if (coarser.size() >= max_levels) {
        document_.warn(json, "has more than " + std::to_string(max_levels) + " levels; the coarsest are skipped");
        coarser.resize(max_levels - 1);
      }
      std::vector<LevelMerger::Coarser> levels;
      for (const Index node : coarser) {
        levels.push_back({node, below_finest_.contains({finest, node})});
      }
      if (const char* obstacle = merger.merge(finest, levels, limits_of(document_, json, coarser.size() + 1))) {
        document_.warn(json, std::string{"only its finest level is drawn, as "} + obstacle);
      }
    }
  }

 private:
  Document& document_;
  Json nodes_;
  ModelData& model_;
  std::map<Index, std::vector<Index>> coarser_;  // for each finest node
  std::set<Index> declared_;                     // every node that MSFT_lod names or is on
  std::set<std::pair<Index, Index>> below_finest_;
};

}  // namespace

void read_level_groups(Document& document, ModelData& model) { GroupFinder{document, model}.group(); }

}  // namespace myriad::formats::gltf
