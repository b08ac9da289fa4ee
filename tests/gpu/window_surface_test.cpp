#include <gmock/gmock.h>

#include "gpu/surface.hpp"
#include "render/rig.hpp"

namespace myriad::test {
namespace {

TEST(WindowSurface, MissingHandleOfAnySystemIsAnErrorAndNoAbort) {
  for (const gpu::NativeWindow& window : std::initializer_list<gpu::NativeWindow>{
           gpu::X11Window{}, gpu::WaylandWindow{}, gpu::Win32Window{}, gpu::MetalLayer{}, gpu::AndroidWindow{}}) {
    EXPECT_THAT([&] { const gpu::Surface surface(shared_device(), window, true); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("no handle")));
  }
}

}  // namespace
}  // namespace myriad::test
