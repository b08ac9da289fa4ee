#include "render/output/canvas.hpp"

#include <cmath>

#include "base/fail.hpp"

namespace myriad::render {
namespace {

using gpu::Format;

const Layout composite_layout{{gpu::Slot::texels, gpu::Stage::fragment}};

/// It holds sRGB values, and the hardware does not know.
bool needs_encoding(Format format) {
  return format == Format::rgba8 || format == Format::bgra8 || format == Format::rgb10a2;
}

Color premultiplied(Color color, Format format) {
  const auto channel = [&](float value) {
    if (gpu::is_srgb(format)) {  // as nearest_stored in encode.wgsl
      return linear_from_srgb(std::round(srgb_from_linear(value * color.a) * 255) / 255);
    }
    return (needs_encoding(format) ? srgb_from_linear(value) : value) * color.a;
  };
  return {channel(color.r), channel(color.g), channel(color.b), color.a};
}

}  // namespace

Destination wrap_target(gpu::Context& context, WGPUTextureImpl* color, WGPUTextureImpl* depth, bool keep) {
  Destination destination{.color = context.wrap(color), .keep = keep};
  const gpu::TextureDesc& desc = destination.color.desc;
  destination.area = {0, 0, desc.size.width, desc.size.height};
  if (desc.format == Format::none || desc.format > Format::rgba16_float) {
    fail(ErrorCode::unsupported,
         "the target's colour format must be 8-bit RGBA or BGRA (sRGB or not), rgb10a2unorm or rgba16float");
  }
  if (desc.samples != 1 && desc.samples != 4) {
    fail(ErrorCode::unsupported, "the target has {} samples a pixel, and must have 1 or 4", desc.samples);
  }
  if (depth != nullptr) {
    const gpu::TextureDesc& other = destination.depth.emplace(context.wrap(depth)).desc;
    if (!gpu::is_depth(other.format)) {
      fail(ErrorCode::invalid_argument, "the target's depth texture does not have a depth format");
    }
    if (other.size != desc.size || other.samples != desc.samples) {
      fail(ErrorCode::invalid_argument, "the target's depth is {}x{} with {} samples, but its colour is {}x{} with {}",
           other.size.width, other.size.height, other.samples, desc.size.width, desc.size.height, desc.samples);
    }
  }
  return destination;
}

Canvas::Canvas(const Destination& destination, const ViewSettings& settings, const gpu::Capabilities& device)
    : destination_{destination}, viewport_{destination.area} {
  const gpu::TextureDesc& target = destination.color.desc;
  const bool data = target.format == Format::rgba32_uint;
  const bool fixed = destination.depth || target.samples > 1;  // the caller has chosen the attachments
  whole_ = viewport_ == Rect{0, 0, target.size.width, target.size.height};
  output_ = {.color = target.format,
             .multisampled = fixed ? target.samples > 1 : settings.msaa && !data,
             .data = data,
             .tone_map = data ? ToneMap::none : settings.tone_map,
             .debug = data ? DebugView::none : settings.debug};
  // Blending is right only in linear light, and a resolve overwrites its whole texture.
  aside_ = !fixed && (needs_encoding(target.format) || (output_.multisampled && (!whole_ || destination.keep)));
  Size size = target.size;
  if (aside_) {
    size = {viewport_.width, viewport_.height};
    viewport_ = {0, 0, size.width, size.height};
    const bool deep = target.format == Format::rgb10a2 || target.format == Format::rgba16_float;
    output_.color = deep ? Format::rgba16_float : Format::rgba8_srgb;
  }
  output_.encodes = needs_encoding(output_.color);

  depth_desc_ =
      destination.depth ? destination.depth->desc : gpu::TextureDesc{size, Format::depth32, output_.samples()};
  depth_desc_.bindable = depth_desc_.bindable && (!output_.multisampled || device.reads_multisampled);
  output_.depth = depth_desc_.format;
  const Color background = output_.debug == DebugView::overdraw ? Color::black() : settings.background;
  background_ = data || destination.keep ? Color::transparent() : premultiplied(background, output_.color);
}

void Canvas::take_textures(TargetPool& pool, std::vector<PooledTexture>& held) {
  const Size size = depth_desc_.size;
  depth_ = destination_.depth ? &*destination_.depth : &pool.take(depth_desc_, held);
  flat_ = aside_ ? &pool.take({size, output_.color}, held) : &destination_.color;
  color_ = flat_->desc.samples == output_.samples()
               ? flat_
               : &pool.take({.size = size, .format = output_.color, .samples = 4, .bindable = false}, held);
}

gpu::RenderPassDesc Canvas::pass(bool first, bool last) const {
  const bool clears = first && (aside_ || (whole_ && !destination_.keep));
  const bool resolves = last && color_ != flat_;
  return {.colors = {{&color_->view, resolves ? &flat_->view : nullptr,
                      clears ? std::optional{background_} : std::nullopt, !resolves}},
          .depth = depth_,
          .clear_depth = clears || (first && !destination_.depth),
          .store_depth = !last || destination_.depth,
          .viewport = viewport_};
}

const gpu::RenderPipeline& Canvas::composite_pipeline(Kit& kit) const {
  const Format format = destination_.color.desc.format;
  return kit.pipeline("composite.wgsl", (static_cast<std::uint64_t>(format) * 2) + (destination_.keep ? 1 : 0), [&] {
    return gpu::RenderPipelineDesc{
        .shader = kit.shader("composite.wgsl", needs_encoding(format) ? gpu::Defines{"ENCODE"} : gpu::Defines{}),
        .layouts = {kit.layout(composite_layout)},
        .color = format,
        .blend = destination_.keep ? gpu::Blend::over : gpu::Blend::replace};
  });
}

void Canvas::build_pipelines(Kit& kit) const {
  if (aside_) {
    std::ignore = composite_pipeline(kit);
  }
}

void Canvas::finish(Kit& kit, gpu::Commands& commands) const {
  gpu::CachedBindGroup group;
  gpu::RenderPass pass = commands.render(
      "composite", {.colors = {{.view = &destination_.color.view,
                                .clear = whole_ && !destination_.keep ? std::optional{Color{}} : std::nullopt}},
                    .viewport = destination_.area});
  pass.use(composite_pipeline(kit));
  pass.bind(0, kit.group(group, composite_layout, {flat_->view}));
  pass.draw(3);
}

}  // namespace myriad::render
