// Links the window and WebGPU itself. Started with no display, it exits with 0 if that is the error that it gets.
#include <myriad/app.hpp>
#include <myriad/webgpu.hpp>
#include <string_view>

int main() try {
  wgpuInstanceRelease(wgpuCreateInstance(nullptr));
  myriad::run({}, myriad::Scene{}, myriad::Camera{}, [](const myriad::Tick& tick) { tick.quit(); });
  return 1;
} catch (const myriad::Error& error) {
  return std::string_view{error.what()}.find("no display") == std::string_view::npos ? 1 : 0;
}
