#pragma once

#include <cstdint>
#include <optional>

#include "render/resource_store.hpp"

namespace myriad::render {

/// Whether a view has so many triangles that kernels should draw them, even if the hardware must then copy their
/// samples into its attachments. That copy takes about as long as a triangle for every four samples.
class Crowding {
 public:
  static constexpr Lifetime lifetime = Lifetime::view;

  /// With no frame counted yet, it goes by the triangles that the scene holds.
  [[nodiscard]] bool is_crowded(std::uint64_t held, std::uint64_t samples) const {
    return crowded_->value_or(held > samples / 4);
  }
  void observe(std::uint64_t drawn, std::uint64_t samples) {
    *crowded_ = drawn > (crowded_->value_or(false) ? samples / 8 : samples / 4);
  }

 private:
  // Copies share it, as a read-back may outlive the view.
  std::shared_ptr<std::optional<bool>> crowded_ = std::make_shared<std::optional<bool>>();
};

}  // namespace myriad::render
