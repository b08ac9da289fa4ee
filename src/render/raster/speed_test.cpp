#include "render/raster/speed_test.hpp"

#include <chrono>

namespace myriad::render {
namespace {

constexpr std::uint32_t side = 1024;
constexpr int rounds = 4;
/// Most devices are near 1, and those without many graphics units above 10.
constexpr double telling_ratio = 3;

const Layout image_layout{{gpu::Slot::rgba16_float_output}};
const Kernel kernel{"speed_test.wgsl", "main", {&image_layout}};

bool measure(PipelineCache& cache) {
  gpu::Context& context = cache.context();
  gpu::Staging staging{context};
  const gpu::Texture image =
      context.create_texture({.size = {side, side}, .format = gpu::Format::rgba16_float, .storage = true}, "a test");
  const auto least_time = [&](const auto& record) {
    auto least = std::chrono::duration<double>::max();
    for (int round = 0; round < rounds; ++round) {
      gpu::Commands commands{context, staging};
      record(commands);
      const auto start = std::chrono::steady_clock::now();
      context.advance(commands.submit());
      least = std::min<std::chrono::duration<double>>(least, std::chrono::steady_clock::now() - start);
    }
    return least;
  };
  const auto drawn = least_time([&](gpu::Commands& commands) {
    gpu::RenderPass pass = commands.render({}, {.colors = {{.view = &image.view, .clear = Color{}}}});
    pass.use(cache.pipeline(kernel.file, 0, [&] {
      return gpu::RenderPipelineDesc{.shader = cache.shader(kernel.file), .color = image.desc.format};
    }));
    pass.draw(3);
  });
  const auto computed = least_time([&](gpu::Commands& commands) {
    gpu::CachedBindGroup group;
    gpu::ComputePass pass = commands.compute({});
    pass.bind(0, cache.group(group, image_layout, {image.view}));
    pass.dispatch(cache.pipeline(kernel), side / 16, side / 16);
  });
  return drawn > telling_ratio * computed;
}

}  // namespace

bool favours_compute(PipelineCache& cache) {
  gpu::Context& context = cache.context();
  std::optional<bool>& known = context.favours_compute();
  if (!known) {
    known =
        context.info().kind != AdapterKind::software && context.info().backend != Backend::browser && measure(cache);
  }
  return *known;
}

}  // namespace myriad::render
