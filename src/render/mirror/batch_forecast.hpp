#pragma once

#include "render/mirror/batch_rules.hpp"

namespace myriad::render {

/// The batches of a scene's first frame, with all that is visible in view and at full detail. It needs no GPU, and so
/// leaves out what depends on one: the sizes of buffers, and mistakes in shaders.
struct BatchForecast {
  struct Batch {
    std::uint64_t parts = 0;
    std::string material{};  ///< The first of its materials that has a name.
  };
  std::map<BatchKey, Batch> batches;
  /// Each material that has too many maps, and the names of those that it draws without.
  std::vector<std::pair<std::string, std::string>> dropped_maps;
};

[[nodiscard]] BatchForecast forecast_batches(const Scene& scene);

}  // namespace myriad::render
