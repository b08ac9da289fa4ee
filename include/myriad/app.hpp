#pragma once

#include <functional>
#include <myriad/controls.hpp>
#include <myriad/input.hpp>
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
  /// With `CameraControls{}`, the user can orbit, pan, zoom and fly. They move the camera before `update`.
  std::optional<CameraControls> controls{};
  /// Draws only when the picture would change. Once all is still, `update` too waits for input or `Tick::wake`.
  bool on_demand = false;
  /// Shows statistics, pass times and debug views over the picture. F2 hides it, and brings it back.
  bool overlay = false;
  /// On the desktop, lets `update` call Dear ImGui. Input that its widgets take stays out of `Tick::input`.
  bool imgui = false;
  /// In a browser, the CSS selector of the canvas to draw into.
  std::string canvas = "canvas";
  /// Asked when the user closes the window. Return false to keep it open.
  std::function<bool()> on_close{};
  /// Gets the message of an error that ends the loop, the renderer's warnings, and a note if a software driver draws.
  /// With none, errors are raised from `run` and the rest go to SDL's log, or the browser's console.
  std::function<void(const std::string&)> on_message{};
  /// As `Renderer::set_upload_budget`: a large scene fills in over some frames, and the window keeps answering.
  std::uint64_t upload_budget = 32 << 20;
};

/// What a frame's callback gets. Its references are to the same objects until the loop ends, but for `renderer`.
struct Tick {
  float seconds;        ///< Since the last frame. A wait under `on_demand` counts as one frame of 1/60 s.
  double elapsed;       ///< The sum of `seconds` so far.
  std::uint64_t frame;  ///< Counts the calls, from 0.
  Size size;            ///< Of the picture, in pixels.
  float scale;          ///< Pixels to a unit of the desktop.
  Scene& scene;
  Camera& camera;
  View& view;
  Renderer& renderer;  ///< After a lost device, it is a new one on a new device.
  const Input& input;
  CameraControls& controls;    ///< Not `enabled` at first, unless `AppOptions::controls` was given.
  std::string& title;          ///< The window's.
  bool& overlay;               ///< Whether it shows.
  std::function<void()> quit;  ///< Ends the loop after this frame.
  /// Under `on_demand`, asks for another call of `update`. Any thread may call a copy of it, at any time.
  std::function<void()> wake;
};

/// Opens a window, and calls `update` and draws until it is closed. Returns an exit status for `main`.
/// Call it on the main thread. It owns the scene, so let `update` capture handles by value: in a browser it returns at
/// once, and the frames come later.
int run(AppOptions options, Scene scene, Camera camera, std::function<void(const Tick&)> update = {});

}  // namespace myriad
