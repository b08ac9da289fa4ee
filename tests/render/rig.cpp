#include "render/rig.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <myriad/webgpu.hpp>

#include "gpu/commands.hpp"
#include "gpu/pipelines.hpp"
#include "gpu/shader_library.hpp"

namespace myriad::test {
namespace {

using gpu::Context;

struct Reader {
  gpu::BindLayout layout;
  gpu::ComputePipeline pipeline;
};

/// Lets go of the GPU before `main` returns, while its driver is still whole.
struct Rig : testing::Environment {
  void TearDown() override {
    readers.clear();
    renderers.clear();
    devices.clear();
  }

  std::map<Gpu, Device> devices;
  std::map<std::pair<Gpu, int>, Renderer> renderers;
  std::map<std::pair<WGPUDevice, bool>, Reader> readers;
};
Rig& rig = *static_cast<Rig*>(testing::AddGlobalTestEnvironment(new Rig));

Device adopt_small_device() {
  WGPUAdapter adapter = Context::of(shared_device()).adapter();
  DeviceRequirements needs = Device::requirements(adapter);
  needs.limits.maxBufferSize = needs.limits.maxStorageBufferBindingSize = 1 << 20;
  WGPUDeviceDescriptor desc{};
  desc.requiredFeatureCount = needs.features.size();
  desc.requiredFeatures = needs.features.data();
  desc.requiredLimits = &needs.limits;

  gpu::Shared<WGPUDeviceImpl> device;
  WGPURequestDeviceCallbackInfo info{};
  info.mode = WGPUCallbackMode_AllowSpontaneous;
  info.userdata1 = &device;
  info.callback = [](WGPURequestDeviceStatus, WGPUDevice made, WGPUStringView, void* user, void*) {
    *static_cast<decltype(device)*>(user) = gpu::Shared{made};
  };
  wgpuAdapterRequestDevice(adapter, &desc, info);
  return Device::adopt(device.get(), adapter);
}

const Reader& reader_for(Context& context, bool multisampled) {
  Reader& reader = rig.readers[{context.device(), multisampled}];
  if (!reader.pipeline) {
    std::string text;
    std::getline(std::ifstream{MYRIAD_SOURCE_DIR "/tests/render/read_texels.wgsl"}, text, '\0');
    const gpu::ShaderFile file{"read_texels.wgsl", text};
    gpu::ShaderLibrary library{context, {&file, 1}};
    reader.layout = gpu::create_layout(
        context, {{multisampled ? gpu::Slot::multisampled_texels : gpu::Slot::texels}, {gpu::Slot::write}});
    reader.pipeline = gpu::create_compute_pipeline(
        context, library.get(file.name, multisampled ? gpu::Defines{"MULTISAMPLED"} : gpu::Defines{}), "read",
        {reader.layout});
  }
  return reader;
}

/// Submits what `record` records, and waits.
template <class Record>
void run(Context& context, const Record& record) {
  gpu::Staging staging{context};
  gpu::Commands commands{context, staging};
  record(commands);
  context.advance(commands.submit());
}

}  // namespace

DeviceOptions device_options() {
  const char* wanted = std::getenv("MYRIAD_TEST_BACKEND");
  const bool opengl = wanted != nullptr && wanted == to_string(Backend::opengl);
  return {.backend = opengl ? Backend::opengl : Backend::automatic, .validate = true};
}

const Device& shared_device(Gpu kind) {
  if (!rig.devices.contains(kind)) {
    DeviceOptions options = device_options();
    options.portable = kind == Gpu::portable;
    rig.devices.emplace(kind, kind == Gpu::adopted ? adopt_small_device() : Device::create(options));
  }
  return rig.devices.at(kind);
}

Renderer& shared_renderer(Gpu kind, int number) {
  return rig.renderers.try_emplace({kind, number}, shared_device(kind)).first->second;
}

void wait_for_devices() {
  for (const auto& [kind, device] : rig.devices) {
    device.wait();
  }
}

bool reads_multisampled() { return Context::of(shared_device()).capabilities().reads_multisampled; }

std::uint8_t byte_of(float value) { return static_cast<std::uint8_t>(std::lround(std::min(value, 1.0F) * 255)); }

ImageOf<Vec4> read_texels(const Device& device, const gpu::Texture& texture) {
  Context& context = Context::of(device);
  const Reader& reader = reader_for(context, texture.desc.samples > 1);
  auto texels = ImageOf<Vec4>::filled({texture.desc.size.width * texture.desc.samples, texture.desc.size.height});
  const std::size_t bytes = texels.pixels.size() * sizeof(Vec4);
  const gpu::Buffer buffer = context.create_buffer(bytes, gpu::use::storage, "texels");
  gpu::Readback readback;
  run(context, [&](gpu::Commands& commands) {
    {
      gpu::CachedBindGroup group;
      gpu::ComputePass pass = commands.compute({});
      pass.bind(0, group.get(context, reader.layout, {context.depth_view(texture), buffer}));
      pass.dispatch(reader.pipeline, (texels.width + 63) / 64, texels.height);
    }
    readback = commands.read(buffer, bytes);
  });
  std::memcpy(texels.pixels.data(), readback->bytes().data(), bytes);
  return texels;
}

std::vector<Rgba8> read_pixels(const Device& device, WGPUBufferImpl* buffer, std::size_t count) {
  wgpuBufferAddRef(buffer);
  const gpu::Buffer own{gpu::Shared{buffer}, count * sizeof(Rgba8)};
  gpu::Readback readback;
  run(Context::of(device), [&](gpu::Commands& commands) { readback = commands.read(own, own.size); });
  const std::span<const Rgba8> pixels = readback->as<Rgba8>().first(count);
  return {pixels.begin(), pixels.end()};
}

OwnTarget::OwnTarget(Device owner, const Desc& desc) : device{std::move(owner)} {
  const auto make = [&](gpu::Format format) {
    const bool bindable = desc.samples == 1 || reads_multisampled();
    return Context::of(device).create_texture(
        {.size = desc.size, .format = format, .samples = desc.samples, .bindable = bindable}, "a test's target");
  };
  color = make(desc.color);
  if (desc.depth != gpu::Format::none) {
    depth = make(desc.depth);
  }
}

Image OwnTarget::picture() const {
  const gpu::Format format = color.desc.format;
  gpu::Texture flat = color;
  if (color.desc.samples > 1) {
    flat = Context::of(device).create_texture({color.desc.size, format}, "a resolved target");
    run(Context::of(device), [&](gpu::Commands& commands) {
      const gpu::RenderPass pass = commands.render({}, {.colors = {{&color.view, &flat.view}}});
    });
  }
  const bool loads_linear = gpu::is_srgb(format) || format == gpu::Format::rgba16_float;
  const auto channel = [&](float value) { return byte_of(loads_linear ? srgb_from_linear(value) : value); };
  Image image{color.desc.size.width, color.desc.size.height};
  const ImageOf<Vec4> texels = read_texels(device, flat);
  for (const Vec4& texel : texels.pixels) {
    image.pixels.push_back({channel(texel.r), channel(texel.g), channel(texel.b), byte_of(texel.a)});
  }
  return image;
}

}  // namespace myriad::test
