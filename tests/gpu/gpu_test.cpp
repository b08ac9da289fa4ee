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
  constexpr std::string_view text =
      "#options A B\n#options AB\n#if A B\nany\n#if !B\nonly a\n#else\nb\n#endif\n#else\nnone\n#endif\nend";
  EXPECT_EQ(assembled(text), "none\nend\n");
  EXPECT_EQ(assembled(text, {"A"}), "any\nonly a\nend\n");
  EXPECT_EQ(assembled(text, {"B"}), "any\nb\nend\n");
  EXPECT_EQ(assembled(text, {"AB"}), "none\nend\n");
}

TEST(AssembleShader, ReadsWindowsLineEnds) {
  EXPECT_EQ(assembled("#options A\r\n#if A\r\n#include common\r\n#else\r\nno\r\n#endif\r\nend\r\n", {"A"}), "c\nend\n");
}

TEST(AssembleShader, NamesAMissingFileUnlessItsBranchIsLeftOut) {
  constexpr std::string_view text = "#options A\n#if A\n#include lost\n#endif\n";
  EXPECT_EQ(assembled(text), "");
  EXPECT_TRUE(refuses([&] { return assembled(text, {"A"}); }, "\"lost\""));
}

TEST(AssembleShader, RefusesNamesAndDirectivesThatItDoesNotKnow) {
  EXPECT_TRUE(refuses([] { return assembled("#options FOG\n", {"FOGG"}); }, "\"FOGG\""));
  EXPECT_TRUE(refuses([] { return assembled("#options A\n#if A\n#if !B\n#endif\n#endif\n"); }, "\"B\""));
  EXPECT_TRUE(refuses([] { return assembled("#options A\n#if A\n#elif A\n#endif\n"); }, "\"#elif\""));
  EXPECT_TRUE(refuses([] { return assembled("#endif\n"); }, "\"#endif\""));
  EXPECT_TRUE(refuses([] { return assembled("#options A\n#if A\n"); }, "no #endif"));
}

TEST(AssembleShader, ReplacesWholeWordsInLaterLines) {
  EXPECT_EQ(assembled("c\n#define c d[e]\nc.c_c + (c)cc\n#include common\n"), "c\nd[e].c_c + (d[e])cc\nd[e]\n");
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

TEST(Commands, OffsetChoosesTheUniformsAndABufferTheWorkgroups) {
  Context& context = Context::of(shared_device(Gpu::portable));
  gpu::Staging staging{context};
  gpu::Commands commands{context, staging};
  const gpu::Buffer rows = context.create_buffer(512, gpu::use::uniform, "rows");
  const gpu::Buffer sizes = context.create_buffer(16, gpu::use::indirect, "sizes");
  const gpu::Buffer sum = context.create_buffer(4, gpu::use::storage, "a sum");
  constexpr std::array<std::uint32_t, 4> workgroups{0, 3, 2, 1};
  constexpr std::array<std::uint32_t, 1> addend{7};
  commands.write(sizes, workgroups);
  commands.write(rows, 64, std::span<const std::uint32_t>{addend});
  const gpu::BindLayout layout = gpu::create_layout(context, {{gpu::Slot::offset_uniform}, {gpu::Slot::write}});
  const gpu::Shader shader = gpu::create_shader(context, "add", R"(
      @group(0) @binding(0) var<uniform> addend: u32;
      @group(0) @binding(1) var<storage, read_write> sum: atomic<u32>;
      @compute @workgroup_size(1) fn add() { atomicAdd(&sum, addend); })");
  {
    gpu::CachedBindGroup group;
    gpu::ComputePass pass = commands.compute({});
    pass.bind(0, group.get(context, layout, {{rows, 256}, sum}), 256);
    pass.dispatch_indirect(gpu::create_compute_pipeline(context, shader, "add", {layout}), sizes, 4);
  }
  const gpu::Readback readback = commands.read(sum, 4);
  context.advance(commands.submit());
  EXPECT_EQ(readback->as<std::uint32_t>().front(), 3U * 2 * 7);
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
