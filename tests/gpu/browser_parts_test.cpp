// What the browser needs of this layer, as far as it can be seen natively.
#include <gtest/gtest.h>

#include "gpu/user_wgsl.hpp"
#include "render/rig.hpp"

namespace myriad::test {
namespace {

TEST(DeviceRequest, HandsOverADeviceOrTheErrorBeforeItReturns) {
  DeviceOptions options = device_options();
  std::string name;
  Device::request(options, [&](Result<Device> device) { name = device.get().adapter().name; });
  EXPECT_EQ(name, shared_device().adapter().name);

  options.adapter = "no such adapter";
  bool refused = false;
  Device::request(options, [&](Result<Device> device) { refused = !device.ok(); });
  EXPECT_TRUE(refused);
  EXPECT_THROW(Device::request(options, {}), Error);
}

TEST(ChromiumsMistakes, GetTheUsersLine) {
  const std::string_view theirs = "// one\nfn surface(a: f32) -> f32 {\n  return b;\n}";
  const std::string start = "the GPU could not compile depth.wgsl: Error while parsing WGSL: ";
  EXPECT_EQ(gpu::describe_mistake(start + ":3:10 error: unresolved value 'b'\n  return b;\n         ^\n", theirs),
            "line 3: unresolved value `b`");
  EXPECT_EQ(gpu::describe_mistake(start + ":90:3 error: too many arguments\n  let c = surface(in, d);\n  ^\n", theirs),
            "line 2: too many arguments");
}

}  // namespace
}  // namespace myriad::test
