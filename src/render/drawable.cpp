#include "render/drawable.hpp"

#include <algorithm>

#include "base/in_use.hpp"
#include "render/particles/particles.hpp"

namespace myriad::render {

template <class Type>
void Drawables::add(std::string_view name) {
  if (std::ranges::count(kinds_, name, &Kind::name) == 0) {
    kinds_.push_back({name, std::make_unique<Type>(cache_)});
  }
}

// The only place that names a kind, so one that is not in use is not linked.
void Drawables::add_kinds_in_use() {
  if (in_use::particles) {
    add<Particles>("particles");
  }
}

void Drawables::build_pipelines(const FrameSetup& setup, const OutputKey& output) {
  add_kinds_in_use();
  for (const Kind& kind : kinds_) {
    kind.drawable->build_pipelines(setup, output);
  }
}

std::vector<float> Drawables::prepare(const Frame& frame) {
  add_kinds_in_use();
  std::vector<float> depths;
  for (Kind& kind : kinds_) {
    kind.first_draw = static_cast<std::uint32_t>(depths.size());
    std::ranges::copy(kind.drawable->prepare(frame), std::back_inserter(depths));
  }
  return depths;
}

void Drawables::draw(gpu::RenderPass& pass, const OutputKey& output, std::uint32_t index) {
  const Kind& kind = *std::prev(std::ranges::upper_bound(kinds_, index, {}, &Kind::first_draw));
  kind.drawable->draw(pass, output, index - kind.first_draw);
}

std::uint64_t Drawables::bytes() const {
  std::uint64_t total = 0;
  for (const Kind& kind : kinds_) {
    total += kind.drawable->bytes();
  }
  return total;
}

}  // namespace myriad::render
