#include "render/drawable.hpp"

#include <algorithm>

namespace myriad::render {

void Drawables::build_pipelines(const OutputKey& output) {
  for (const Kind& kind : kinds_) {
    kind.drawable->build_pipelines(output);
  }
}

std::vector<float> Drawables::prepare(const DrawableView& view) {
  std::vector<float> depths;
  for (Kind& kind : kinds_) {
    kind.first_draw = static_cast<std::uint32_t>(depths.size());
    std::ranges::copy(kind.drawable->prepare(view), std::back_inserter(depths));
    kind.draws = static_cast<std::uint32_t>(depths.size()) - kind.first_draw;
    kind.wants_kernels = false;
  }
  return depths;
}

void Drawables::draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index) {
  const Kind& kind = *std::prev(std::ranges::upper_bound(kinds_, index, {}, &Kind::first_draw));
  kind.drawable->draw(pass, output, index - kind.first_draw);
}

void Drawables::build_kernels(const OutputKey& output) {
  for (const Kind& kind : kinds_) {
    kind.drawable->build_kernels(output);
  }
}

void Drawables::plan_kernels(std::span<const std::uint32_t> order, std::uint64_t fewest) {
  std::vector<std::uint32_t> own(order.size());
  for (Kind& kind : kinds_) {
    std::ranges::transform(order, own.begin(), [&](std::uint32_t draw) {
      return draw - kind.first_draw < kind.draws ? draw - kind.first_draw : detail::none;
    });
    kind.wants_kernels = kind.drawable->plan_kernels(own, fewest);
  }
}

void Drawables::run_kernels(const KernelView& view) {
  for (const Kind& kind : kinds_) {
    if (kind.wants_kernels) {
      kind.drawable->run_kernels(view);
    }
  }
}

std::uint64_t Drawables::bytes() const {
  std::uint64_t total = 0;
  for (const Kind& kind : kinds_) {
    total += kind.drawable->bytes();
  }
  return total;
}

}  // namespace myriad::render
