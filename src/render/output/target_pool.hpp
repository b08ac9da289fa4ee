#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "gpu/context.hpp"

namespace myriad::render {

using PooledTexture = std::shared_ptr<const gpu::Texture>;

/// Textures that hold nothing from one frame to the next. Views of one size share them, and each lives as long as a
/// view's last frame used it, so a resize frees the old ones at once.
class TargetPool {
 public:
  explicit TargetPool(gpu::Context& context) : context_{context} {}

  /// One that is not yet among `held`, the textures of this frame, to which it is added.
  const gpu::Texture& take(const gpu::TextureDesc& desc, std::vector<PooledTexture>& held) {
    std::erase_if(textures_, [](const auto& texture) { return texture.expired(); });
    for (const auto& entry : textures_) {
      if (PooledTexture texture = entry.lock(); texture->desc == desc && std::ranges::count(held, texture) == 0) {
        return *held.emplace_back(std::move(texture));
      }
    }
    held.push_back(std::make_shared<const gpu::Texture>(context_.create_texture(desc, "the picture")));
    textures_.emplace_back(held.back());
    return *held.back();
  }

 private:
  gpu::Context& context_;
  std::vector<std::weak_ptr<const gpu::Texture>> textures_;
};

/// The pooled textures of one frame.
struct FrameTargets {
  TargetPool& pool;
  std::vector<PooledTexture>& held;

  const gpu::Texture& take(const gpu::TextureDesc& desc) const { return pool.take(desc, held); }
};

}  // namespace myriad::render
