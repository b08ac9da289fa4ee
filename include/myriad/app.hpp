#pragma once

#include <functional>
#include <myriad/renderer.hpp>
#include <string>

// A window and its loop. Link myriad::app for it; the core needs no display.
namespace myriad {

struct AppOptions {
  std::string title = "Myriad";
  Size size{1280, 720};  ///< In the desktop's units; the picture has the display's full resolution.
  ViewSettings view{};
  DeviceOptions device{};
  bool vsync = true;
  /// Calls `Scene::advance` with each frame's seconds, before `update`. Turn it off to move the clock yourself.
  bool advance_scene = true;
  /// Gets the message of an error that ends the loop, the renderer's warnings, and a note if a software driver draws.
  /// With none, errors are raised from `run` and the rest go to SDL's log.
  std::function<void(const std::string&)> on_message{};
};

/// What a frame's callback gets. The references are valid during the call.
struct Tick {
  float seconds;        ///< Since the last frame.
  double elapsed;       ///< Since the first frame.
  std::uint64_t frame;  ///< From 0.
  Size size;            ///< Of the picture, in pixels.
  Scene& scene;
  Camera& camera;
  View& view;
  Renderer& renderer;
  std::function<void()> quit;  ///< Ends the loop after this frame.
};

/// Opens a window, and calls `update` and draws until it is closed. Returns an exit status for `main`.
/// Call it on the main thread. It owns the scene, so let `update` capture handles by value.
int run(AppOptions options, Scene scene, Camera camera, std::function<void(const Tick&)> update = {});

}  // namespace myriad
