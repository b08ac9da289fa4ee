#pragma once

#include <cstdint>
#include <memory>
#include <myriad/target.hpp>
#include <variant>

namespace myriad::gpu {

struct X11Window {
  void* display = nullptr;
  std::uint64_t window = 0;
};
struct WaylandWindow {
  void* display = nullptr;
  void* surface = nullptr;
};
struct Win32Window {
  void* instance = nullptr;
  void* window = nullptr;
};
struct MetalLayer {
  void* layer = nullptr;
};
struct AndroidWindow {
  void* window = nullptr;
};
using NativeWindow = std::variant<X11Window, WaylandWindow, Win32Window, MetalLayer, AndroidWindow>;

/// The pictures that a window shows. The window must outlive it.
class Surface {
 public:
  /// Raises an error if the device cannot draw into that window.
  Surface(const Device& device, const NativeWindow& window, bool vsync);
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface();

  /// The next picture to draw, valid until `present`. It has no texture while the window cannot take one.
  /// A surface that is lost is made again; if it stays lost, this raises ErrorCode::device_lost.
  [[nodiscard]] Target acquire(Size size);
  /// Shows the acquired picture, if there is one.
  void present();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace myriad::gpu
