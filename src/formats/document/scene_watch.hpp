#pragma once

#include <myriad/files.hpp>

#include "scene/scene_state.hpp"

namespace myriad::formats::document {

/// Detects a callback that moves or destroys the scene during a load or a save, which hold references into it.
class SceneWatch {
 public:
  enum class Job : std::uint8_t {
    load,
    save,  ///< Nothing may be added or removed either.
  };

  SceneWatch(const Scene& scene, Job job);

  [[nodiscard]] bool intact() const;
  /// Raises an error unless it is.
  void check() const;
  /// Checks after each call. This must outlive the result.
  template <class Argument>
  [[nodiscard]] std::function<bool(Argument)> checked(const std::function<bool(Argument)>& callback) const {
    if (!callback) {
      return {};
    }
    return [this, callback](Argument argument) {
      const bool answer = callback(argument);
      check();
      return answer;
    };
  }

 private:
  /// It differs once a node or an asset is added or removed.
  [[nodiscard]] static std::uint64_t edits_of(const detail::SceneState& scene);

  std::uint32_t scene_id_;
  Job job_;
  std::uint64_t edits_;
  std::shared_ptr<detail::Provenance> provenance_;  // `Scene::clear` drops the scene's reference
};

}  // namespace myriad::formats::document
