#pragma once

#include <cstdint>
#include <functional>

namespace myriad::gpu {
class Commands;
}
namespace myriad::render {
class SceneMirror;
}

namespace myriad::detail {

struct SceneState;

/// The code of something that few scenes hold. The call that puts such a thing in a scene also hands its plugin to
/// `SceneState::use`, and nothing else reads the plugin. So link-time optimisation leaves all of it out of a program
/// that never makes that call.
struct Plugin {
  int order = 0;  ///< Lower ones run first.
  // In `Scene::advance`, before and after the clock moves.
  void (*before_clock)(SceneState&) = nullptr;
  void (*after_clock)(SceneState&) = nullptr;
  /// A node with `flag::attached` is being removed.
  void (*removed)(SceneState&, std::uint32_t slot) = nullptr;
  void (*cleared)(SceneState&) = nullptr;
  /// Whether its picture changes with the scene's time, so that views that draw on demand need frames.
  bool (*follows_clock)(const SceneState&) = nullptr;
  /// In `publish`, once world poses are current.
  void (*settle)(SceneState&) = nullptr;
  /// Before each frame, once the mirror's tables are current. A file in render/mirror/plugins sets it.
  void (*mirror)(const SceneState&, render::SceneMirror&, gpu::Commands&) = nullptr;
  /// After a renderer has recorded a frame or an upload with no error.
  void (*uploaded)(SceneState&, const std::function<bool(std::uint32_t)>& holds_texture) = nullptr;
};

// The renderer completes each, once.
extern Plugin environment_plugin;
extern Plugin particles_plugin;
extern Plugin rigs_plugin;

}  // namespace myriad::detail
