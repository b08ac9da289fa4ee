#pragma once

#include <myriad/capture.hpp>
#include <span>

struct WGPUBufferImpl;

// Many views from one call: see docs/views.md.
namespace myriad {

namespace render {
struct ViewResults;
}

struct ViewsOptions {
  bool on_gpu = false;  ///< Leaves the channels in WebGPU buffers. Only `objects` are read back.
  /// Draws with the shadow maps and the rasteriser that `Renderer::capture` would take. Otherwise the maps are no
  /// larger than `shadow_map_size_for` the pictures, and `automatic` draws small pictures in compute on every device.
  bool as_captures = false;
};

/// Twice the longer side, rounded up to a power of two, and at least 128.
[[nodiscard]] std::uint32_t shadow_map_size_for(Size picture);

/// As the members of Capture.
enum class Channel : std::uint8_t { color, linear_color, depth, normals, ids, labels, base_color, positions, flow };

/// Pictures of one size, one after another with no padding. It borrows them.
template <class Pixel>
struct ImageArray {
  Size size{};
  std::span<const Pixel> pixels{};

  [[nodiscard]] bool empty() const { return pixels.empty(); }
  [[nodiscard]] std::span<const Pixel> operator[](std::size_t view) const {
    const std::size_t count = std::size_t{size.width} * size.height;
    return pixels.subspan(view * count, count);
  }
  [[nodiscard]] const Pixel& at(std::size_t view, std::uint32_t x, std::uint32_t y) const {
    return (*this)[view][(std::size_t{y} * size.width) + x];
  }
};

/// The pictures of `Renderer::render_views`, which the GPU may still be drawing. Copies share them, and their memory is
/// used again once the last has gone. It follows its device's rule for threads until `wait` has returned; from then
/// on, any thread may read it.
class Captures {
 public:
  Captures() = default;

  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] Size size() const;
  /// Whether `wait` would return at once.
  [[nodiscard]] bool ready() const;
  void wait() const;

  // These wait, and give the memory that the GPU has written, with no copy. A channel that was not asked for, or was
  // left on the GPU, is empty.
  [[nodiscard]] ImageArray<Rgba8> color() const { return array<Rgba8>(Channel::color); }
  [[nodiscard]] ImageArray<Vec4> linear_color() const { return array<Vec4>(Channel::linear_color); }
  [[nodiscard]] ImageArray<float> depth() const { return array<float>(Channel::depth); }
  [[nodiscard]] ImageArray<Vec3> normals() const { return array<Vec3>(Channel::normals); }
  [[nodiscard]] ImageArray<std::uint32_t> ids() const { return array<std::uint32_t>(Channel::ids); }
  [[nodiscard]] ImageArray<std::uint32_t> labels() const { return array<std::uint32_t>(Channel::labels); }
  [[nodiscard]] ImageArray<Rgba8> base_color() const { return array<Rgba8>(Channel::base_color); }
  [[nodiscard]] ImageArray<Vec3> positions() const { return array<Vec3>(Channel::positions); }
  [[nodiscard]] ImageArray<Vec2> flow() const { return array<Vec2>(Channel::flow); }
  [[nodiscard]] std::span<const std::byte> bytes(Channel channel) const;
  /// As in Capture.
  [[nodiscard]] std::vector<SeenObject> objects(std::size_t view) const;
  /// A copy of one view's channels.
  [[nodiscard]] Capture capture(std::size_t view) const;

  /// Of a channel that was left on the GPU, or null: a storage buffer that starts with its array, and can be copied
  /// from. It does not wait, as work that you submit to the device's queue comes after the drawing.
  [[nodiscard]] WGPUBufferImpl* buffer(Channel channel) const;

 private:
  friend struct render::ViewResults;
  template <class Pixel>
  [[nodiscard]] ImageArray<Pixel> array(Channel channel) const {
    const std::span<const std::byte> all = bytes(channel);
    return {size(), {reinterpret_cast<const Pixel*>(all.data()), all.size() / sizeof(Pixel)}};
  }

  std::shared_ptr<render::ViewResults> results_;
};

}  // namespace myriad
