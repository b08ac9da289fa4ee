#include "render/views/channel_arrays.hpp"

namespace myriad::render {
namespace {

using gpu::Slot;

constexpr std::string_view of_atlas = "store_atlas.wgsl";
constexpr std::string_view of_frame = "store_frame.wgsl";
/// As in count_objects.wgsl.
constexpr std::uint32_t pixels_in_a_run = 32;

const Layout& own_layout(std::string_view file, const OutputKey& output) {
  const auto layout_of = [](bool atlas, bool data) {
    return Layout{{atlas ? Slot::read : Slot::uniform},
                  {data ? Slot::uint_texels : Slot::texels},
                  {Slot::unused},
                  {Slot::unused},
                  {Slot::write},
                  {Slot::uniform},
                  {Slot::read}};
  };
  static const std::array layouts{layout_of(false, false), layout_of(false, true), layout_of(true, false),
                                  layout_of(true, true)};
  return layouts.at((file == of_atlas ? 2U : 0U) + (output.purpose == Purpose::data ? 1U : 0U));
}

const Layout counting_layout{{Slot::write}, {Slot::uniform}};
const Kernel counting_kernel{"count_objects.wgsl", "main", {&counting_layout}};

}  // namespace

std::uint64_t ChannelArrays::Contents::bytes() const {
  std::uint64_t sum = object_bytes();
  for (std::size_t channel = 0; channel < channel_count; ++channel) {
    sum += bytes_of(channel);
  }
  return sum;
}

void ChannelArrays::begin(const Contents& contents, std::uint32_t views, std::span<const GpuLens> lenses,
                          gpu::Commands& commands) {
  size_ = contents.size;
  std::array<std::uint32_t, sizeof(GpuChannels) / sizeof(std::uint32_t)> words{};
  constexpr std::uint64_t alignment = 256;  // and no array starts at 0
  std::uint64_t end = views * contents.object_bytes();
  for (std::size_t channel = 0; channel < channel_count; ++channel) {
    if (contents.channels.at(channel)) {
      offsets_.at(channel) = ((end / alignment) + 1) * alignment;
      words.at(channel) = static_cast<std::uint32_t>(offsets_.at(channel) / sizeof(std::uint32_t));
      end = offsets_.at(channel) + (views * contents.bytes_of(channel));
    }
  }
  auto places = std::bit_cast<GpuChannels>(words);
  places.object_room = contents.object_room;
  places.width = size_.width;
  places.height = size_.height;
  commands.grow(arrays_, end, gpu::use::storage, "the pictures of many views");
  commands.clear(arrays_, views * contents.object_bytes());
  commands.grow(places_, sizeof places, gpu::use::uniform, "the pictures of many views");
  commands.write(places_, places);
  commands.grow(lenses_, std::max(lenses.size_bytes(), sizeof(GpuLens)), gpu::use::storage, "the views' lenses");
  commands.write(lenses_, 0, lenses);
}

void ChannelArrays::dispatch(gpu::ComputePass& pass, std::string_view file, const OutputKey& output,
                             std::optional<Fill> sky, std::uint32_t views) {
  gpu::ComputePipeline& made = pipelines_[{file, output.variant(), sky}];
  if (!made) {
    gpu::Defines defines = output.defines(sky == Fill::environment_sky);
    std::ranges::copy(defines_where({{"MULTISAMPLED", output.multisampled},
                                     {"GRADIENT_SKY", sky == Fill::gradient_sky},
                                     {"ENVIRONMENT_SKY", sky == Fill::environment_sky},
                                     {"CLAMPS", gpu::is_srgb(output.color)}}),
                      std::back_inserter(defines));
    made = gpu::create_compute_pipeline(
        cache_.context(), cache_.shader(file, defines), "main",
        {cache_.layout(frame_layout(file == of_atlas ? output : views_alone(output.curved))),
         cache_.layout(own_layout(file, output))});
  }
  pass.dispatch(made, divide_up(size_.width, 32), divide_up(size_.height, 4), views);
}

void ChannelArrays::store_atlas(gpu::ComputePass& pass, const OutputKey& output, std::optional<Fill> sky,
                                const gpu::Buffer& samples, const gpu::Texture& planes, std::uint32_t views) {
  gpu::CachedBindGroup group;
  pass.bind(
      1, cache_.group(group, own_layout(of_atlas, output), {samples, planes.view, {}, {}, arrays_, places_, lenses_}));
  dispatch(pass, of_atlas, output, sky, views);
}

void ChannelArrays::store_frame(const OutputKey& output, const gpu::BindGroup& views, const gpu::Texture& picture,
                                const GpuFace& face, gpu::Commands& commands) {
  commands.grow(face_, sizeof face, gpu::use::uniform, "the pictures of many views");
  commands.write(face_, face);
  gpu::CachedBindGroup group;
  gpu::ComputePass pass = commands.compute("store");
  pass.bind(0, views);
  pass.bind(
      1, cache_.group(group, own_layout(of_frame, output), {face_, picture.view, {}, {}, arrays_, places_, lenses_}));
  dispatch(pass, of_frame,
           {.purpose = output.purpose, .more_data = output.more_data, .atlas = true, .curved = output.curved}, {}, 1);
}

void ChannelArrays::count_objects(std::uint32_t views, gpu::Commands& commands) {
  gpu::CachedBindGroup group;
  gpu::ComputePass pass = commands.compute("count");
  pass.bind(0, cache_.group(group, counting_layout, {arrays_, places_}));
  pass.dispatch(cache_.pipeline(counting_kernel),
                divide_up(divide_up(size_.width, pixels_in_a_run) * size_.height, 128), views);
}

}  // namespace myriad::render
