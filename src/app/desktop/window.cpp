#include "app/desktop/window.hpp"

#include <SDL3/SDL_hints.h>
#include <SDL3/SDL_init.h>
#include <SDL3/SDL_metal.h>
#include <SDL3/SDL_video.h>
#include <SDL3/SDL_vulkan.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "base/fail.hpp"

namespace myriad::app {
namespace {

[[noreturn]] void fail_without_display(std::string_view cause) {
  fail(ErrorCode::device, "cannot open a window: there is no display (SDL: {}). Renderer::capture needs none", cause);
}

SDL_Window* open(const std::string& title, Size size) {
  if (size.width == 0 || size.height == 0) {
    fail(ErrorCode::invalid_argument, "AppOptions::size: a window cannot be {}x{}", size.width, size.height);
  }
  // X11 and Windows count in pixels and give the desktop's scale here; elsewhere it is 1, and they count in its units.
  const double scale = std::max(SDL_GetDisplayContentScale(SDL_GetPrimaryDisplay()), 1.0F);
  const auto scaled = [scale](std::uint32_t side) { return static_cast<int>(std::min(std::round(side * scale), 1e6)); };
  SDL_Window* window = SDL_CreateWindow(title.c_str(), scaled(size.width), scaled(size.height),
                                        SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY);
  if (window == nullptr) {
    fail(ErrorCode::device, "cannot open a window: {}", SDL_GetError());
  }
  return window;
}

/// wgpu aborts on a Wayland window unless some Vulkan driver can draw into one, and conda-forge's software driver
/// cannot. Most Wayland desktops take X11 windows too.
void leave_wayland_unless_vulkan_has_it() {
  if (SDL_Vulkan_LoadLibrary(nullptr)) {
    SDL_Vulkan_UnloadLibrary();
    return;
  }
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
  SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, "x11", SDL_HINT_OVERRIDE);
  const bool started = SDL_InitSubSystem(SDL_INIT_VIDEO);
  SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
  if (!started) {
    fail(ErrorCode::device,
         "cannot open a window: no Vulkan driver here supports Wayland, and there is no X11 display. Install your "
         "system's Vulkan drivers, such as mesa-vulkan-drivers");
  }
}

}  // namespace

Window::Video::Video() {
  // SDL's defaults suit a full-screen game: the screen would never lock, and KDE would stop compositing.
  SDL_SetHintWithPriority(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1", SDL_HINT_DEFAULT);
  SDL_SetHintWithPriority(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0", SDL_HINT_DEFAULT);
  if (!SDL_InitSubSystem(SDL_INIT_VIDEO)) {
    fail_without_display(SDL_GetError());
  }
  if (std::string_view{SDL_GetCurrentVideoDriver()} == "wayland") {
    leave_wayland_unless_vulkan_has_it();
  }
}

Window::Video::~Video() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }

Window::Window(const std::string& title, Size size)
    : window_{open(title, size), SDL_DestroyWindow}, metal_view_{nullptr, SDL_Metal_DestroyView} {}

gpu::NativeWindow Window::native() {
  const SDL_PropertiesID properties = SDL_GetWindowProperties(window_.get());
  const auto pointer = [properties](const char* name) { return SDL_GetPointerProperty(properties, name, nullptr); };
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if (driver == "x11") {
    const Sint64 number = SDL_GetNumberProperty(properties, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0);
    return gpu::X11Window{pointer(SDL_PROP_WINDOW_X11_DISPLAY_POINTER), static_cast<std::uint64_t>(number)};
  }
  if (driver == "wayland") {
    return gpu::WaylandWindow{pointer(SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER),
                              pointer(SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER)};
  }
  if (driver == "windows") {
    return gpu::Win32Window{pointer(SDL_PROP_WINDOW_WIN32_INSTANCE_POINTER),
                            pointer(SDL_PROP_WINDOW_WIN32_HWND_POINTER)};
  }
  if (driver == "android") {
    return gpu::AndroidWindow{pointer(SDL_PROP_WINDOW_ANDROID_WINDOW_POINTER)};
  }
  if (driver == "cocoa" || driver == "uikit") {
    metal_view_.reset(SDL_Metal_CreateView(window_.get()));
    if (!metal_view_) {
      fail(ErrorCode::device, "cannot draw into the window: {}", SDL_GetError());
    }
    return gpu::MetalLayer{SDL_Metal_GetLayer(metal_view_.get())};
  }
  fail_without_display(std::string{driver} + " video driver");
}

Size Window::pixels() const {
  int width = 0;
  int height = 0;
  SDL_GetWindowSizeInPixels(window_.get(), &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

bool Window::showing() const {
  return (SDL_GetWindowFlags(window_.get()) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN | SDL_WINDOW_OCCLUDED)) == 0;
}

float Window::scale() const { return std::max(SDL_GetWindowDisplayScale(window_.get()), 0.25F); }

void Window::set_title(const std::string& title) {
  if (title != SDL_GetWindowTitle(window_.get())) {
    SDL_SetWindowTitle(window_.get(), title.c_str());
  }
}

}  // namespace myriad::app
