#include "render/views/many_views.hpp"

#include <bit>
#include <numeric>

#include "base/fail.hpp"
#include "render/output/capture_channels.hpp"
#include "render/raster/speed_test.hpp"

namespace myriad::render {
namespace {

/// More than this in the channels' buffer saves no time.
constexpr std::uint64_t most_bytes_at_once = 1U << 29U;
constexpr std::uint32_t most_views_at_once = 1U << 15U;
constexpr std::size_t most_idle_buffers = 2 * channel_count;

struct ViewsMemory {
  std::vector<Viewpoint> viewpoints;  ///< Kept, as thousands would take long to page in.
  std::vector<std::shared_ptr<const gpu::Buffer>> results;

  std::shared_ptr<const gpu::Buffer> take_result(std::uint64_t bytes, gpu::Context& context) {
    const auto is_idle = [](const auto& buffer) { return buffer.use_count() == 1; };
    const auto fits = [&](const auto& buffer) {
      return is_idle(buffer) && buffer->size >= bytes && buffer->size < bytes + 16;
    };
    if (const auto found = std::ranges::find_if(results, fits); found != results.end()) {
      return *found;
    }
    if (static_cast<std::size_t>(std::ranges::count_if(results, is_idle)) > most_idle_buffers) {
      std::erase_if(results, is_idle);
    }
    return results.emplace_back(std::make_shared<const gpu::Buffer>(
        context.create_buffer(bytes, gpu::use::storage, "the pictures of many views")));
  }
  void count(MemoryUse& use) const {
    for (const auto& buffer : results) {
      use.targets += buffer->size;
    }
  }
};

ViewsMemory& memory_of(RendererResources& shared) {
  return shared.kept.get<ViewsMemory>([] { return ViewsMemory{}; });
}

/// Twice as many entries as a view can show objects.
std::uint32_t object_room(const SceneMirror& mirror, std::span<const Viewpoint> viewpoints, Size size) {
  std::uint32_t own = 0;
  for (const Viewpoint& viewpoint : viewpoints) {
    own = std::max(own, viewpoint.uniforms.world != 0 ? mirror.members.of(viewpoint.uniforms.world).slots : 0);
  }
  return 2 * std::clamp(own + mirror.members.of(0).slots, 1U, size.width * size.height);
}

void append(ViewResults::Array& array, const gpu::Buffer& from, std::uint64_t offset, std::uint64_t done,
            std::uint64_t bytes, gpu::Commands& commands) {
  if (array.on_gpu) {
    commands.copy(from, *array.on_gpu, bytes, offset, done);
  } else if (array.bytes <= commands.context().capabilities().max_buffer_bytes / 16 * 16) {
    commands.copy(from, array.pieces.front().first->buffer(), bytes, offset, done);
  } else {
    commands.copy(from, array.pieces.emplace_back(commands.start_readback(bytes), bytes).first->buffer(), bytes,
                  offset);
  }
}

const Layout show_layout{{gpu::Slot::read}, {gpu::Slot::rgba16_float_output}, {gpu::Slot::uniform}};
const Kernel show_kernel{"show_array.wgsl", "main", {&show_layout}};

}  // namespace

ManyViews::ManyViews(RendererResources& shared, std::uint32_t scene_id, std::span<const Camera> cameras,
                     ViewsRequest request)
    : shared_{shared}, cameras_{cameras}, request_{std::move(request)} {
  request_.settle(scene_id);
  const Size size = request_.picture;
  const CaptureOptions& asked = request_.channels;
  contents_ = {{asked.color && !asked.linear_color, asked.linear_color, asked.depth, asked.normals,
                asked.ids || asked.objects, asked.labels, asked.base_color, asked.positions, asked.flow != nullptr},
               0,
               size};
  const gpu::Capabilities& device = shared.context.capabilities();
  if (std::max(size.width, size.height) > device.max_texture_side) {
    fail(ErrorCode::limit, "a picture of {}x{} pixels is too large: this device's largest side is {}", size.width,
         size.height, device.max_texture_side);
  }
  for (std::size_t channel = 0; channel < channel_count && request_.on_gpu; ++channel) {
    if (const std::uint64_t bytes = cameras.size() * contents_.bytes_of(channel); bytes > device.max_buffer_bytes) {
      fail(ErrorCode::limit,
           "a channel of {} views takes {} bytes, and a buffer on this device holds at most {}: ask for fewer, or read "
           "them back",
           cameras.size(), bytes, device.max_buffer_bytes);
    }
  }

  std::vector<Viewpoint>& kept = memory_of(shared).viewpoints;
  kept.resize(std::max(cameras.size(), std::min<std::size_t>(kept.size(), most_views_at_once)));
  viewpoints_ = std::span{kept}.first(cameras.size());
  publish(scene_id);
  const auto describe = [&](std::size_t view) {
    const Camera& camera = cameras[view];
    Viewpoint& viewpoint = viewpoints_[view] = request_.viewpoint_of(scene_id, camera, {0, 0, size.width, size.height});
    viewpoint.uniforms.has_ray_depth =
        sees_around(camera.lens) || (asked.depth_along_ray && viewpoint.uniforms.perspective > 0) ? 1 : 0;
    if (viewpoint.is_curved && !has_curves_) {
      has_curves_ = true;
    }
  };
  // Another scene's nodes may be out of date, and reading them then is for one thread.
  const bool is_safe =
      std::ranges::all_of(cameras, [&](const Camera& camera) { return !camera.node || is_in(scene_id, camera.node); });
  parallel_for(*globals_of(scene_id).jobs, cameras.size(), is_safe ? 128 : cameras.size(),
               [&](std::size_t begin, std::size_t end) {
                 for (std::size_t view = begin; view < end; ++view) {
                   try {
                     describe(view);
                   } catch (const Error& error) {
                     if (cameras.size() == 1) {
                       throw;
                     }
                     fail(error.code(), "cameras[{}]: {}", view, error.what());
                   }
                 }
               });
  request_.await_levels(scene_id, viewpoints_);
}

std::vector<OutputKey> ManyViews::outputs() const {
  const CaptureOptions& asked = request_.channels;
  const ViewSettings& settings = request_.settings;
  std::vector<OutputKey> all;
  if (has_color(asked) || settings.statistics) {
    all.push_back(
        {.color = asked.linear_color && !request_.for_a_screen ? gpu::Format::rgba16_float : gpu::Format::rgba8_srgb,
         .multisampled = settings.msaa,
         .tone_map = settings.tone_map});
  }
  const OutputKey data{.purpose = Purpose::data, .color = gpu::Format::rgba32_uint, .tone_map = ToneMap::none};
  if (asked.depth || asked.normals || asked.ids || asked.labels || asked.positions || asked.objects) {
    all.push_back(data);
  }
  if (asked.base_color || asked.flow != nullptr) {
    all.push_back(data);
    all.back().more_data = true;
    all.back().motion = asked.flow != nullptr;
  }
  return all;
}

std::uint32_t ManyViews::views_in_a_buffer(const ChannelArrays::Contents& contents) const {
  constexpr std::uint64_t gaps = 4096;
  const gpu::Capabilities& device = shared_.context.capabilities();
  const std::uint64_t each = std::max(contents.bytes(), has_curves_ ? LensRays::bytes_for(request_.picture) : 1);
  const std::uint64_t room = std::min(device.max_binding_bytes - gaps, most_bytes_at_once);
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(room / each, 1, most_views_at_once));
}

// Outputs with one sample share a run of the rasteriser, unless one of them cannot be in an atlas.
void ManyViews::draw(const ViewsJob& job, ViewResults& results) const {
  const std::vector<OutputKey> all = outputs();
  const Rasteriser rasteriser = request_.settings.rasteriser;
  const bool takes_straight = rasteriser == Rasteriser::compute || request_.prefers_atlas ||
                              (rasteriser == Rasteriser::automatic && suits_atlas(job, {.purpose = Purpose::data}) &&
                               favours_compute(shared_.cache));
  for (std::span<const OutputKey> rest = all; !rest.empty();) {
    const bool in_atlas = suits_atlas(job, rest.front()) && (has_curves_ || takes_straight);
    const std::size_t together =
        rest.front().purpose == Purpose::color && (rest.front().multisampled || !in_atlas) ? 1 : rest.size();
    std::vector<std::uint32_t> left(in_atlas ? 0 : job.viewpoints.size());
    std::iota(left.begin(), left.end(), 0U);
    if (in_atlas) {
      left = draw_in_atlases(job, rest.first(together), takes_straight);
    }
    if (auto report = draw_singly(job, rest.first(together), left)) {
      results.report = std::move(report);
    }
    rest = rest.subspan(together);
  }
}

void ManyViews::take(ViewResults::Array& array, std::uint64_t total, bool on_gpu, gpu::Commands& commands) const {
  array.bytes = total;
  if (total > 0 && on_gpu) {
    array.on_gpu = memory_of(shared_).take_result(total, shared_.context);
  } else if (total > 0 && total <= shared_.context.capabilities().max_buffer_bytes / 16 * 16) {
    array.pieces.emplace_back(commands.start_readback(total), total);
  }
}

std::shared_ptr<ViewResults> ManyViews::record(SceneMirror& mirror, std::vector<PooledTexture>& kept,
                                               gpu::Commands& commands) {
  const CaptureOptions& asked = request_.channels;
  if (request_.repeatable) {
    mirror.tighten_casters();
  }
  mirror.list_members(commands);
  if (mirror.poses.any_outdated() && mirror.update_poses) {
    mirror.update_poses({.layers = request_.settings.layers, .everything = true, .volumes = {Planes{}}}, commands);
  }
  PreviousStep no_step;
  no_step.objects.pages.resize(mirror.objects.pages().size());
  PreviousStep& previous = asked.flow != nullptr ? PreviousStep::of(*asked.flow, mirror) : no_step;
  const std::vector<GpuLens> lenses =
      asked.flow != nullptr ? previous.begin(cameras_, viewpoints_, mirror, commands) : std::vector<GpuLens>{};

  contents_.object_room = asked.objects ? object_room(mirror, viewpoints_, request_.picture) : 0;
  auto results = std::make_shared<ViewResults>(ViewResults{.views = cameras_.size(),
                                                           .size = request_.picture,
                                                           .object_room = contents_.object_room,
                                                           .mistakes = shared_.context.late_mistakes()});
  for (std::size_t channel = 0; channel < channel_count; ++channel) {
    const bool is_given = asked.ids || channel != static_cast<std::size_t>(Channel::ids);
    take(results->channels.at(channel), is_given ? cameras_.size() * contents_.bytes_of(channel) : 0, request_.on_gpu,
         commands);
  }
  take(results->objects, cameras_.size() * contents_.object_bytes(), false, commands);

  auto& arrays = shared_.kept.get<ChannelArrays>([&] { return ChannelArrays{shared_.cache}; });
  auto& rays = shared_.kept.get<LensRays>([] { return LensRays{}; });
  const std::size_t step = views_in_a_buffer(contents_);
  for (std::size_t first = 0; first < cameras_.size(); first += step) {
    const auto count = static_cast<std::uint32_t>(std::min(step, cameras_.size() - first));
    const std::span<Viewpoint> own = viewpoints_.subspan(first, count);
    const std::vector<const LensRays::Table*> tables =
        has_curves_ ? rays.use(cameras_.subspan(first, count), own, request_.picture, mirror, commands)
                    : std::vector<const LensRays::Table*>(count);
    arrays.begin(contents_, count, lenses.empty() ? std::span{lenses} : std::span{lenses}.subspan(first, count),
                 commands);
    draw({shared_, mirror, request_, own, tables, rays.buffer(), arrays, previous.objects.pages, kept, commands},
         *results);
    if (asked.objects) {
      arrays.count_objects(count, commands);
      append(results->objects, arrays.buffer(), 0, first * contents_.object_bytes(), count * contents_.object_bytes(),
             commands);
    }
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
      if (const std::uint64_t each = contents_.bytes_of(channel); results->channels.at(channel).bytes > 0) {
        append(results->channels.at(channel), arrays.buffer(), arrays.offset_of(channel), first * each, count * each,
               commands);
      }
    }
    if (first + count < cameras_.size()) {
      commands.flush();  // the GPU starts on these while the next are set up
    }
  }
  if (asked.flow != nullptr) {
    keep_objects(previous.objects, mirror, commands);
  }
  results->last = commands.read(shared_.cache.step(0), sizeof(std::uint32_t));
  return results;
}

void show(const ViewResults& results, const Destination& destination, RendererResources& shared,
          std::vector<PooledTexture>& kept, gpu::Commands& commands) {
  const gpu::Texture& picture = shared.targets.take(
      {.size = {destination.area.width, destination.area.height}, .format = gpu::Format::rgba16_float, .storage = true},
      kept);
  const gpu::Buffer width =
      shared.context.create_buffer(sizeof results.size.width, gpu::use::uniform, "a picture's width");
  commands.write(width, results.size.width);
  {
    gpu::CachedBindGroup group;
    gpu::ComputePass pass = commands.compute("composite");
    pass.bind(0, shared.cache.group(group, show_layout,
                                    {*results.channels.at(static_cast<std::size_t>(Channel::linear_color)).on_gpu,
                                     picture.view, width}));
    pass.dispatch(shared.cache.pipeline(show_kernel), divide_up(results.size.width, 32),
                  divide_up(results.size.height, 4));
  }
  FrameAttachments{destination, {}, {}, false, shared.context.capabilities()}.finish(shared.cache, picture, commands);
}

}  // namespace myriad::render
