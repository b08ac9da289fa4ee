#include <myriad/target.hpp>

#include "render/output/capture_channels.hpp"

namespace myriad {

struct RenderTexture::State {
  Device device;
  gpu::Texture texture;
};

RenderTexture::RenderTexture(const Device& device, Size size)
    : state_{std::make_unique<State>(State{device, {.desc = {size, gpu::Format::rgba8_srgb}}})} {
  if (size.width > 0 && size.height > 0) {
    state_->texture = gpu::Context::of(device).create_texture(state_->texture.desc, "a render texture");
  }
}

RenderTexture::RenderTexture(RenderTexture&& other) noexcept = default;
RenderTexture& RenderTexture::operator=(RenderTexture&& other) noexcept = default;
RenderTexture::~RenderTexture() = default;

Size RenderTexture::size() const { return state_ ? state_->texture.desc.size : Size{}; }

RenderTexture::operator Target() const { return {.color = state_ ? state_->texture.handle.get() : nullptr}; }

Image RenderTexture::read() const {
  if (!state_ || !state_->texture.handle) {
    return Image::filled(size());
  }
  gpu::Context& context = gpu::Context::of(state_->device);
  gpu::Staging staging{context};
  gpu::Commands commands{context, staging};
  const gpu::TextureReadback texels = commands.read(state_->texture);
  context.advance(commands.submit());
  return render::straight_image(texels, *serial_jobs());
}

}  // namespace myriad
