#include <bit>

#include "base/fail.hpp"
#include "render/views/view_results.hpp"

namespace myriad {

using render::ObjectCount;
using render::ViewResults;

namespace {

void take_in(ViewResults::Array& array) {
  for (const auto& [piece, bytes] : array.pieces) {
    array.mapped = piece->bytes().first(static_cast<std::size_t>(bytes));
    if (array.pieces.size() > 1) {
      array.joined.reserve(static_cast<std::size_t>(array.bytes));
      array.joined.insert(array.joined.end(), array.mapped.begin(), array.mapped.end());
      array.mapped = array.joined;
    }
  }
  if (array.pieces.size() > 1) {
    array.pieces.clear();
  }
}

template <class Pixel>
ImageOf<Pixel> copy_of(const ImageArray<Pixel>& array, std::size_t view) {
  return array.empty() ? ImageOf<Pixel>{}
                       : ImageOf<Pixel>{array.size.width, array.size.height, {array[view].begin(), array[view].end()}};
}

void check_view(std::size_t view, std::size_t count) {
  if (view >= count) {
    fail(ErrorCode::invalid_argument, "there is no view {}: there are {}", view, count);
  }
}

}  // namespace

Captures ViewResults::wrap(std::shared_ptr<ViewResults> results) {
  Captures captures;
  captures.results_ = std::move(results);
  return captures;
}

void ViewResults::take_arrived() {
  if (context->late_mistakes() != mistakes) {
    fail(ErrorCode::device, "the GPU refused these pictures; ask again, and a warning or an error will say why");
  }
  std::ignore = last->bytes();  // which raises the error of a lost device
  std::ranges::for_each(channels, take_in);
  take_in(objects);
  has_arrived = true;
}

std::uint32_t shadow_map_size_for(Size picture) {
  return 2 * std::bit_ceil(std::clamp(std::max(picture.width, picture.height), 64U, 1U << 30U));
}

std::size_t Captures::count() const { return results_ ? results_->views : 0; }

Size Captures::size() const { return results_ ? results_->size : Size{}; }

bool Captures::ready() const {
  if (!results_ || results_->has_arrived) {
    return true;
  }
  results_->context->advance();
  return !results_->last->pending();
}

void Captures::wait() const {
  if (results_ && !results_->has_arrived) {
    results_->context->advance(results_->submission);
    results_->take_arrived();
  }
}

std::span<const std::byte> Captures::bytes(Channel channel) const {
  wait();
  return results_ ? results_->channels.at(static_cast<std::size_t>(channel)).mapped : std::span<const std::byte>{};
}

WGPUBufferImpl* Captures::buffer(Channel channel) const {
  const gpu::Buffer* kept = results_ ? results_->channels.at(static_cast<std::size_t>(channel)).on_gpu.get() : nullptr;
  return kept != nullptr ? kept->handle.get() : nullptr;
}

std::vector<SeenObject> Captures::objects(std::size_t view) const {
  check_view(view, count());
  wait();
  const std::size_t room = results_->object_room;
  const std::span table{reinterpret_cast<const ObjectCount*>(results_->objects.mapped.data()) + (view * room), room};
  std::vector<SeenObject> seen;
  for (const ObjectCount& entry : table) {
    if (const glm::uvec2 low = ~entry.inverted_low; entry.id != 0) {
      seen.push_back({entry.id, entry.pixels, {low.x, low.y, entry.high.x - low.x, entry.high.y - low.y}});
    }
  }
  std::ranges::sort(seen, {}, &SeenObject::id);
  return seen;
}

Capture Captures::capture(std::size_t view) const {
  check_view(view, count());
  wait();
  return {copy_of(color(), view),
          copy_of(depth(), view),
          copy_of(normals(), view),
          copy_of(ids(), view),
          copy_of(labels(), view),
          results_->report && view + 1 == count() ? std::optional{results_->report->stats()} : std::nullopt,
          copy_of(linear_color(), view),
          copy_of(base_color(), view),
          copy_of(positions(), view),
          copy_of(flow(), view),
          objects(view)};
}

}  // namespace myriad
