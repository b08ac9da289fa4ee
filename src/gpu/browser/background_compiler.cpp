#include "gpu/background_compiler.hpp"

namespace myriad::gpu {

// A browser compiles in a process of its own, so this is never turned on.
void BackgroundCompiler::wait() const {}

// NOLINTNEXTLINE(performance-unnecessary-value-param): elsewhere they move to a thread
std::function<void()> BackgroundCompiler::start(std::function<void()> await_inputs, std::function<void()> compile) {
  await_inputs();
  compile();
  return [] {};
}

}  // namespace myriad::gpu
