#include "render/mirror/batches.hpp"

namespace myriad::render {

std::uint32_t Batches::acquire(const BatchKey& key, std::uint32_t draws) {
  const std::uint32_t id = room_.acquire(key);
  room_.value(id) += draws;
  changed_ = true;
  return id;
}

void Batches::release(std::uint32_t id, std::uint32_t draws) {
  room_.value(id) -= draws;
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
  for (const auto& [key, id] : room_.ids()) {
    if (const auto room = static_cast<std::uint32_t>(std::min(room_.value(id), most_draws)); room > 0) {
      first_draws_.set(id, draw_room());
      placed_.push_back({id, {draw_room(), room}});
    }
  }
  first_draws_.upload(commands);
}

}  // namespace myriad::render
