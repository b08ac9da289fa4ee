#include "render/post/pass_graph.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace myriad::render {
namespace {

class Planner {
 public:
  Planner(std::span<const GraphPass> passes, std::span<const std::string_view> given)
      : passes_{passes}, given_{given}, visited_(passes.size()) {}

  PassPlan plan(std::string_view result) {
    if (const auto last = writer_before(passes_.size(), result)) {
      visit(*last);
    }
    const std::size_t needed = plan_.steps.size();
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      visit(pass);
    }
    plan_.steps.resize(needed);
    assign_targets();
    return std::move(plan_);
  }

 private:
  [[nodiscard]] std::optional<std::size_t> writer_before(std::size_t end, std::string_view image) const {
    while (end-- > 0) {
      if (passes_[end].writes == image) {
        return end;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> source_of(std::size_t reader, std::string_view image) const {
    const auto earlier = writer_before(reader, image);
    if (earlier || std::ranges::count(given_, image) > 0) {
      return earlier;
    }
    const auto later = writer_before(passes_.size(), image);
    if (!later) {
      std::string known;
      for (const std::string_view name : given_) {
        known.append(", \"").append(name).append("\"");
      }
      fail(ErrorCode::invalid_argument, R"(pass "{}" reads "{}", but there is only what passes write{})",
           passes_[reader].name, image, known);
    }
    return later;
  }

  void visit(std::size_t pass) {
    if (const auto start = std::ranges::find(path_, pass); start != path_.end()) {
      std::string circle;
      for (const std::size_t member : std::span{start, path_.end()}) {
        circle.append("\"").append(passes_[member].name).append("\" needs ");
      }
      fail(ErrorCode::invalid_argument, R"(passes form a cycle: {}"{}")", circle, passes_[pass].name);
    }
    if (visited_[pass]) {
      return;
    }
    visited_[pass] = true;
    path_.push_back(pass);
    PassPlan::Step step{.pass = pass};
    for (const std::string& image : passes_[pass].reads) {
      if (const auto source = step.sources.emplace_back(source_of(pass, image))) {
        visit(*source);
      }
    }
    path_.pop_back();
    plan_.steps.push_back(std::move(step));
  }

  void assign_targets() {
    std::vector<std::size_t> last_read(passes_.size());
    for (std::size_t index = 0; index < plan_.steps.size(); ++index) {
      for (const auto& source : plan_.steps[index].sources) {
        if (source) {
          last_read[*source] = index;
        }
      }
    }
    std::vector<std::size_t> busy_until;
    for (std::size_t index = 0; index < plan_.steps.size(); ++index) {
      PassPlan::Step& step = plan_.steps[index];
      const GraphPass& pass = passes_[step.pass];
      if (pass.has_own_target) {
        continue;
      }
      std::size_t target = 0;
      while (target < busy_until.size() && (busy_until[target] >= index || plan_.targets[target] != pass.size)) {
        ++target;
      }
      if (target == busy_until.size()) {
        busy_until.emplace_back();
        plan_.targets.push_back(pass.size);
      }
      busy_until[target] = last_read[step.pass];
      step.target = target;
    }
  }

  std::span<const GraphPass> passes_;
  std::span<const std::string_view> given_;
  std::vector<bool> visited_;
  std::vector<std::size_t> path_;
  PassPlan plan_;
};

}  // namespace

PassPlan plan_passes(std::span<const GraphPass> passes, std::span<const std::string_view> given,
                     std::string_view result) {
  return Planner{passes, given}.plan(result);
}

}  // namespace myriad::render
