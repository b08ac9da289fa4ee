#pragma once

#include "render/frame_uniforms.hpp"
#include "render/mirror/appearance_table.hpp"
#include "render/mirror/deform_store.hpp"
#include "scene/deformers.hpp"

namespace myriad::render {

/// The joint matrices and morph weights of a scene's deformed nodes. Those that PlayedPoses does not take are evaluated
/// here and uploaded, once they have changed and something can see them.
class PoseTable {
 public:
  explicit PoseTable(DeformStore& store) : store_{store} {}

  /// Finds room for new nodes, before their objects are uploaded.
  void sync(const detail::SceneState& scene, const detail::Changes& changes, gpu::Commands& commands);

  struct Sight {
    DVec3 origin{0};
    std::uint32_t layers = 0;
    bool everything = false;
    std::vector<Planes> volumes;  ///< In eye space.
  };
  /// Offers each node whose player or parts have changed to `takes(node, first row)`. Returns whether there were any.
  bool offer_changed(const std::function<bool(std::uint32_t, std::uint32_t)>& takes);
  [[nodiscard]] bool any_taken() const { return taken_count_ > 0; }
  [[nodiscard]] bool any_outdated() const { return outdated_.any() || any_taken(); }
  void update(const detail::SceneState& scene, const AppearanceTable& appearances, const Sight& sight,
              gpu::Commands& commands);

  [[nodiscard]] std::uint32_t first_row(std::uint32_t node) const {
    return node < poses_.size() ? poses_[node].rows.first : 0;
  }
  /// The rows among which all poses lie.
  [[nodiscard]] Range span() const { return span_; }
  /// It rises whenever poses are written.
  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  struct Stored {
    Range rows;
    detail::PoseSize size;
  };
  struct Job {
    std::uint32_t node = 0;
    std::byte* memory = nullptr;
  };
  void evaluate(const detail::SceneState& scene);

  DeformStore& store_;
  std::vector<Stored> poses_;  // by slot
  detail::DirtySet outdated_;
  detail::DirtySet to_offer_;
  detail::DirtySet taken_;
  std::uint32_t taken_count_ = 0;
  std::vector<Job> jobs_;
  Range span_;
  std::uint64_t version_ = 0;
};

}  // namespace myriad::render
