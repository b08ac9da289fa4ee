#include "render/output/frame_attachments.hpp"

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

gpu::TextureDesc multisampled(const gpu::TextureDesc& flat) {
  return {.size = flat.size, .format = flat.format, .samples = 4, .bindable = false};
}

}  // namespace

Color premultiplied(Color color, Format format) {
  const auto channel = [&](float value) {
    if (gpu::is_srgb(format)) {  // as nearest_stored in encode.wgsl
      return linear_from_srgb(std::round(srgb_from_linear(value * color.a) * 255) / 255);
    }
    return value * color.a;
  };
  return {channel(color.r), channel(color.g), channel(color.b), color.a};
}

std::optional<Destination> wrap_target(gpu::Context& context, const Target& target) {
  const auto& [view, size, format, samples] = target.color_view;
  if (target.color == nullptr && view == nullptr) {
    return {};
  }
  if (view != nullptr && (target.color != nullptr || target.mip != 0 || target.layer != 0)) {
    fail(ErrorCode::invalid_argument, "a target with a color_view can have no color, layer or mip");
  }
  Destination destination{.color = view != nullptr ? gpu::Context::wrap(view, size, format, samples)
                                                   : context.wrap(target.color, target.mip, target.layer),
                          .keep = target.keep};
  const gpu::TextureDesc& desc = destination.color.desc;
  destination.area = {0, 0, desc.size.width, desc.size.height};
  destination.copied_to = gpu::Context::takes_copies(destination.color)
                              ? std::optional{gpu::TexelPlace{target.mip, target.layer}}
                              : std::nullopt;
  if (desc.format == Format::none || desc.format > Format::rgba16_float) {
    fail(ErrorCode::unsupported,
         "the target's colour format must be 8-bit RGBA or BGRA (sRGB or not), rgb10a2unorm or rgba16float");
  }
  if (desc.samples != 1 && desc.samples != 4) {
    fail(ErrorCode::unsupported, "the target has {} samples a pixel, and must have 1 or 4", desc.samples);
  }
  if (target.depth != nullptr) {
    const gpu::TextureDesc& other = destination.depth.emplace(context.wrap(target.depth, 0, target.depth_layer)).desc;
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

FrameAttachments::FrameAttachments(const Destination& destination, const ViewSettings& settings, Color behind,
                                   bool is_read, const gpu::Capabilities& device)
    : destination_{destination}, viewport_{destination.area} {
  const gpu::TextureDesc& target = destination.color.desc;
  const bool data = target.format == Format::rgba32_uint;
  if (!data && settings.debug == DebugView::none) {
    post_ = needs_of(settings.effects);
  }
  const bool fixed = destination.depth || target.samples > 1;  // the caller has chosen the attachments
  const bool msaa_is_free =
      !data && !post_.temporal &&
      (!post_.depth || device.reads_multisampled || settings.sections.empty());  // a FlatDepth has no caps
  whole_ = viewport_ == Rect{0, 0, target.size.width, target.size.height};
  output_ = {.purpose = data ? Purpose::data : Purpose::color,
             .color = target.format,
             .multisampled =
                 destination.depth ? target.samples > 1 : (fixed ? target.samples > 1 : settings.msaa) && msaa_is_free,
             .hdr = post_.hdr,
             .surface = post_.surface,
             .motion = post_.temporal || destination.flow,
             .sections = !settings.sections.empty(),
             .more_data = destination.more_data,
             .tone_map = data ? ToneMap::none : settings.tone_map,
             .debug = data ? DebugView::none : settings.debug};
  // Blending is right only in linear light, and a resolve overwrites its whole texture.
  off_screen_ = post_.any || (is_read && !data) || needs_encoding(target.format) ||
                (!fixed && output_.multisampled && (!whole_ || destination.keep));
  Size size = target.size;
  if (off_screen_) {
    const bool deep = target.format == Format::rgb10a2 || target.format == Format::rgba16_float;
    output_.color = deep ? Format::rgba16_float : Format::rgba8_srgb;
  }
  if (off_screen_ && !destination.depth) {
    size = picture();
    viewport_ = {0, 0, size.width, size.height};
  }

  depth_desc_ =
      destination.depth ? destination.depth->desc : gpu::TextureDesc{size, Format::depth32, output_.samples()};
  needs_flat_depth_ = output_.multisampled && !device.reads_multisampled;
  depth_desc_.bindable = depth_desc_.bindable && !needs_flat_depth_;
  if (post_.depth && destination.depth && !depth_desc_.bindable) {
    fail(ErrorCode::invalid_argument, "the view's effects read depth, and the target's depth texture cannot be bound");
  }
  output_.depth = depth_desc_.format;
  const Color background = output_.debug == DebugView::overdraw ? Color::black() : behind;
  background_ = data || destination.keep ? Color::transparent() : premultiplied(background, output_.color);
}

const gpu::Texture* FrameAttachments::direct() const {
  const gpu::TextureDesc& target = destination_.color.desc;
  return whole_ && !destination_.keep && target.samples == 1 && !needs_encoding(target.format) ? &destination_.color
                                                                                               : nullptr;
}

Attachment FrameAttachments::take_attachment(Format format, std::optional<Size> size) const {
  const gpu::TextureDesc desc{size.value_or(depth_desc_.size), format};
  const gpu::Texture* flat = &targets_->take(desc);
  return {output_.multisampled ? &targets_->take(multisampled(desc)) : flat, flat};
}

void FrameAttachments::take_textures(const FrameTargets& targets) {
  targets_ = &targets;
  depth_ = destination_.depth ? &*destination_.depth : &targets.take(depth_desc_);
  const gpu::Texture& target = destination_.color;
  if (off_screen_) {
    color_ = take_attachment(output_.color);
  } else {
    color_ = {target.desc.samples == output_.samples() ? &target : &targets.take(multisampled(target.desc)), &target};
  }
  light_ = output_.hdr ? take_attachment(light_format) : Attachment{};
  surface_ = output_.surface ? take_attachment(surface_format) : Attachment{};
}

gpu::ColorAttachment Attachment::attachment(std::optional<Color> clear, bool resolves, bool last) const {
  return {&drawn->view, resolves && drawn != flat ? &flat->view : nullptr, clear, !last || drawn == flat};
}

gpu::RenderPassDesc FrameAttachments::pass(const AttachmentUse& use) const {
  const auto& [first, resolves, last, keeps_depth] = use;
  const bool replaces_all = whole_ && !destination_.keep;
  gpu::RenderPassDesc desc{.depth = depth_,
                           .clear_depth = first && (replaces_all || !destination_.depth),
                           .store_depth = keeps_depth || destination_.depth,
                           .viewport = viewport_};
  const bool clears = first && (off_screen_ || replaces_all);
  desc.colors.push_back(color_.attachment(clears ? std::optional{background_} : std::nullopt, resolves, last));
  for (const Attachment& extra : {light_, surface_}) {
    if (extra.drawn != nullptr) {
      desc.colors.push_back(
          extra.attachment(first ? std::optional{Color::transparent()} : std::nullopt, resolves, last));
    }
  }
  return desc;
}

const gpu::Texture* FrameAttachments::cropped(const Attachment& whole, gpu::Commands& commands) const {
  if (whole.flat == nullptr || whole.flat->desc.size == picture()) {
    return whole.flat;
  }
  const gpu::Texture& part = targets_->take({picture(), whole.flat->desc.format});
  commands.copy(*whole.flat, {.x = viewport_.x, .y = viewport_.y}, part, {});
  return &part;
}

const gpu::RenderPipeline& FrameAttachments::composite_pipeline(PipelineCache& cache) const {
  const gpu::TextureDesc& target = destination_.color.desc;
  const OutputKey key{
      .color = target.format, .multisampled = target.samples > 1, .encodes = needs_encoding(target.format)};
  return cache.pipeline("composite.wgsl", key.variant() + (destination_.keep ? 1 : 0), [&] {
    gpu::RenderPipelineDesc desc{.shader = cache.shader("composite.wgsl", key.defines(false)),
                                 .layouts = {cache.layout(composite_layout)}};
    set_targets(desc, key, destination_.keep ? Mixing::blends_unlit : Mixing::replaces);
    return desc;
  });
}

void FrameAttachments::build_pipelines(PipelineCache& cache) const { std::ignore = composite_pipeline(cache); }

void FrameAttachments::finish(const gpu::Buffer& packed_rows, std::uint32_t row_bytes, gpu::Commands& commands) const {
  const gpu::TexelPlace image = destination_.copied_to.value_or(gpu::TexelPlace{});
  commands.copy(packed_rows, row_bytes, picture(), destination_.color,
                {image.mip, image.layer, destination_.area.x, destination_.area.y});
}

void FrameAttachments::finish(PipelineCache& cache, const gpu::Texture& picture, gpu::Commands& commands) const {
  gpu::CachedBindGroup group;
  const std::optional<Color> clear = whole_ && !destination_.keep ? std::optional{Color{}} : std::nullopt;
  gpu::RenderPass pass = commands.render(
      "composite", {.colors = {{.view = &destination_.color.view, .clear = clear}}, .viewport = destination_.area});
  pass.use(composite_pipeline(cache));
  pass.bind(0, cache.group(group, composite_layout, {picture.view}));
  pass.draw(3);
}

}  // namespace myriad::render
