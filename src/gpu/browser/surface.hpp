#pragma once

#include <memory>
#include <myriad/target.hpp>

#include "gpu/resources.hpp"

struct WGPUSurfaceImpl;

namespace myriad::gpu {

/// The pictures that the program's canvas shows.
class CanvasSurface {
 public:
  /// Raises an error if the canvas cannot take WebGPU.
  explicit CanvasSurface(const Device& device);
  CanvasSurface(const CanvasSurface&) = delete;
  CanvasSurface& operator=(const CanvasSurface&) = delete;
  ~CanvasSurface();

  /// The most pixels a side.
  [[nodiscard]] std::uint32_t longest_side() const;
  /// Whether the GPU is so many frames behind that another would only add delay.
  [[nodiscard]] bool behind() const;
  [[nodiscard]] bool lost() const;
  /// Whether the device may yet find fault with a frame that was drawn.
  [[nodiscard]] bool in_doubt() const;
  /// The next picture to draw, which the browser shows once the program returns to it. It gives the canvas this size.
  [[nodiscard]] Target acquire(Size size);
  /// Says that the acquired picture, if there is one, has been drawn.
  void present();

 private:
  Device device_;
  WGPUSurfaceImpl* surface_;
  Shared<WGPUTextureImpl> acquired_;
  std::shared_ptr<int> unfinished_ = std::make_shared<int>(0);
};

}  // namespace myriad::gpu
