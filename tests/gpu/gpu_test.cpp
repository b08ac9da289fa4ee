#include <algorithm>
#include <myriad/webgpu.hpp>

#include "gpu/commands.hpp"
#include "gpu/pipelines.hpp"
#include "gpu/shader_library.hpp"
#include "math/expect.hpp"
#include "render/rig.hpp"

namespace myriad::test {
namespace {

using gpu::Context;

std::string assembled(std::string_view text, const gpu::Defines& defines = {}) {
  const std::array<gpu::ShaderFile, 3> files{
      {{"main", text}, {"common", "c\n#include main\n"}, {"other", "#include common\no"}}};
  return gpu::assemble_shader(files, "main", defines);
}

TEST(AssembleShader, IncludesEachFileOnce) {
  EXPECT_EQ(assembled("#include other\n#include common\nm\n"), "c\no\nm\n");
}

TEST(AssembleShader, KeepsTheBranchesThatHold) {
  constexpr std::string_view text = "#if A B\nany\n#if !B\nonly a\n#else\nb\n#endif\n#else\nnone\n#endif\nend";
  EXPECT_EQ(assembled(text), "none\nend\n");
  EXPECT_EQ(assembled(text, {"A"}), "any\nonly a\nend\n");
  EXPECT_EQ(assembled(text, {"B"}), "any\nb\nend\n");
  EXPECT_EQ(assembled(text, {"AB"}), "none\nend\n");
}

TEST(AssembleShader, ReadsWindowsLineEnds) {
  EXPECT_EQ(assembled("#if A\r\n#include common\r\n#else\r\nno\r\n#endif\r\nend\r\n", {"A"}), "c\nend\n");
}

TEST(AssembleShader, NamesAMissingFileUnlessItsBranchIsLeftOut) {
  constexpr std::string_view text = "#if A\n#include lost\n#endif\n";
  EXPECT_EQ(assembled(text), "");
  EXPECT_TRUE(refuses([&] { return assembled(text, {"A"}); }, "\"lost\""));
}

TEST(Devices, AdapterIsChosenByIndexOrByPartOfItsNameInAnyCase) {
  DeviceOptions options = device_options();
  const std::string name = shared_device().adapter().name;
  std::string shouted = name.substr(1);
  std::ranges::transform(shouted, shouted.begin(), [](unsigned char letter) { return std::toupper(letter); });
  for (const std::string& wanted : {std::string{"0"}, shouted}) {
    options.adapter = wanted;
    EXPECT_EQ(Device::adapters(options).at(0).name, name);
  }
  options.adapter = "no such card";
  EXPECT_TRUE(refuses([&] { return Device::create(options); }, name, ErrorCode::device));
}

TEST(Devices, PortableOneHasTheDefaultLimitsAndNoNativeFeatures) {
  const gpu::Capabilities& portable = Context::of(shared_device(Gpu::portable)).capabilities();
  EXPECT_EQ(portable.max_binding_bytes, 128U << 20U);
  EXPECT_EQ(portable.max_texture_side, 8192U);
  EXPECT_FALSE(portable.draw_count || portable.wireframe || portable.timestamps);
}

TEST(Devices, NullHandlesAreRefused) {
  EXPECT_TRUE(refuses([] { return Device::adopt(nullptr); }, "no device"));
  EXPECT_TRUE(refuses([] { return Device::requirements(nullptr); }, "no adapter"));
}

TEST(Commands, WritesLandInOrderAndSurviveGrowth) {
  Context& context = Context::of(shared_device());
  gpu::Staging staging{context};
  gpu::Commands commands{context, staging};
  std::vector<std::uint32_t> values(10'000'000);  // enough to be submitted in several parts
  for (std::uint32_t index = 0; index < values.size(); ++index) {
    values[index] = index;
  }
  const std::span<const std::uint32_t> all{values};
  gpu::Buffer buffer = context.create_buffer(400, gpu::use::storage, "values");
  commands.write(buffer, 0, all.subspan(7, 100));
  commands.write(buffer, 0, all.first(100));
  commands.grow(buffer, all.size_bytes(), gpu::use::storage, "values", 400);
  commands.write(buffer, 100, all.subspan(100));
  const gpu::Readback readback = commands.read(buffer, all.size_bytes());
  context.advance(commands.submit());
  EXPECT_EQ(std::memcmp(readback->bytes().data(), all.data(), all.size_bytes()), 0);
}

TEST(Staging, WhatALoadLeftGoesSoonUnlessLoadsRecur) {
  Context& context = Context::of(shared_device(Gpu::adopted));
  gpu::Staging staging{context};
  const gpu::Buffer buffer = context.create_buffer(1 << 20, gpu::use::vertex, "a destination");
  const auto load_and_idle = [&](int frames) {
    gpu::Commands commands{context, staging};
    std::ranges::fill(commands.stage(buffer, 0, buffer.size), std::byte{1});
    context.advance(commands.submit());
    for (int frame = 0; frame < frames; ++frame) {
      staging.trim();
    }
    return staging.bytes();
  };
  EXPECT_EQ(load_and_idle(10), 0);
  EXPECT_EQ(load_and_idle(10), buffer.size);
  EXPECT_EQ(load_and_idle(70), 0);
}

TEST(Commands, FaultsAreErrorsAndLeaveTheDeviceUsable) {
  Context& context = Context::of(shared_device(Gpu::adopted));
  gpu::Staging staging{context};
  const gpu::Buffer from = context.create_buffer(256, gpu::use::storage, "a source");
  const gpu::Buffer to = context.create_buffer(256, gpu::use::storage, "a destination");
  const auto copy = [&](std::uint64_t bytes) {
    gpu::Commands commands{context, staging};
    commands.copy(from, to, bytes);
    context.advance(commands.submit());
  };
  EXPECT_TRUE(refuses([&] { copy(512); }, "record a frame", ErrorCode::device));
  EXPECT_TRUE(refuses([&] { return gpu::create_shader(context, "typo", "fn"); }, "compile typo", ErrorCode::device));
  EXPECT_NO_THROW(copy(256));
}

}  // namespace
}  // namespace myriad::test
