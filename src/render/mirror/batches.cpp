#include "render/mirror/batches.hpp"

namespace myriad::render {

BatchKey BatchKey::for_depth() const {
  BatchKey depth{{.features = pipeline.features & feature::shaping, .format = pipeline.format},
                 detail::none,
                 vertex_slab,
                 index_slab};
  if (pipeline.alpha_mode == AlphaMode::masked || pipeline.has(feature::displaces) || pipeline.is_sorted()) {
    depth.pipeline = {.alpha_mode = pipeline.alpha_mode,
                      .translucent = pipeline.translucent,
                      .features = (pipeline.features & (feature::unshaded | feature::transmission | feature::volume)) |
                                  (pipeline.is_sorted() ? feature::dithered : 0),
                      .shader = pipeline.shader,
                      .maps = pipeline.maps,
                      .format = pipeline.format};
    depth.textures = textures;
  }
  depth.pipeline.pulled = pipeline.pulled;
  return depth;
}

std::uint32_t Batches::acquire(const BatchKey& key, std::uint32_t draws) {
  const std::uint32_t id = room_.acquire(key);
  room_.value(id) += draws;
  chunk_room_ += key.pipeline.pulled ? draws : 0;
  changed_ = true;
  return id;
}

void Batches::release(std::uint32_t id, std::uint32_t draws) {
  room_.value(id) -= draws;
  chunk_room_ -= key(id).pipeline.pulled ? draws : 0;
  room_.release(id);
  changed_ = true;
}

void Batches::upload(std::uint64_t most_draws, gpu::Commands& commands) {
  if (!changed_ && most_draws == most_draws_) {
    return;
  }
  changed_ = false;
  most_draws_ = most_draws;
  placed_.clear();
  features_ = 0;
  any_masked_ = false;
  for (const auto& [key, id] : room_.ids()) {
    features_ |= key.pipeline.features;
    any_masked_ = any_masked_ || key.pipeline.alpha_mode == AlphaMode::masked;
    if (const std::uint64_t wanted = room_.value(id); wanted > 0) {
      const bool pulls = key.pipeline.pulled;
      first_draws_.set(id, draw_room() | (pulls ? pulled::batch : 0));
      placed_.push_back(
          {id, {draw_room(), static_cast<std::uint32_t>(pulls ? wanted + 1 : std::min(wanted, most_draws))}});
    }
  }
  first_draws_.upload(commands);
}

}  // namespace myriad::render
