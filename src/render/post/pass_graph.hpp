#pragma once

#include <myriad/math.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace myriad::render {

/// Where several passes write one name, a reader sees the last that is listed before it.
struct GraphPass {
  std::string_view name;
  std::vector<std::string> reads{};
  std::string writes{};
  Size size{};
  bool has_own_target = false;
};

struct PassPlan {
  struct Step {
    std::size_t pass = 0;
    std::vector<std::optional<std::size_t>> sources{};  ///< The pass behind each read; none for a given image.
    std::optional<std::size_t> target{};                ///< None if it has its own.
  };
  std::vector<Step> steps;    ///< The last one writes the result.
  std::vector<Size> targets;  ///< Each is used again once the last reader of its image has run.
};

/// Orders the passes that `result` needs, from the `given` images. Raises an error for a cycle or an unknown name, also
/// among the passes that it drops.
[[nodiscard]] PassPlan plan_passes(std::span<const GraphPass> passes, std::span<const std::string_view> given,
                                   std::string_view result);

}  // namespace myriad::render
