#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>

#include "formats/file_io.hpp"
#include "framing.hpp"
#include "lighting.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

/// Refuses a name that would lose an input, or that promises another format than the file gets.
void check_outputs(const RenderArguments& arguments) {
  constexpr std::array pictures{".png", ".pfm", ".jpg", ".jpeg", ".webp", ".exr", ".hdr", ".bmp", ".tif", ".tiff"};
  const std::string written = arguments.channel == Channel::depth ? ".pfm" : ".png";
  const std::string named = formats::lower_case(formats::utf8(arguments.output.extension()));
  if (named != written && std::ranges::find(pictures, named) != pictures.end()) {
    throw UsageError{
        fmt::format("--output {}: this channel is written as {}", formats::utf8(arguments.output), written)};
  }
  for (const std::filesystem::path& output : {arguments.output, arguments.draw.trace}) {
    for (const std::filesystem::path& input : {arguments.model.file, arguments.draw.surroundings.environment}) {
      if (std::error_code ignored; std::filesystem::equivalent(output, input, ignored)) {
        throw UsageError{fmt::format("{} is an input, and would be overwritten", formats::utf8(output))};
      }
    }
  }
}

void select_by_name(const Scene& scene, const std::string& name) {
  std::vector<Node> nodes = scene.nodes();
  std::erase_if(nodes, [&](Node node) { return node.name() != name; });
  if (nodes.empty()) {
    throw UsageError{fmt::format("--select {}: the scene has no node of this name", name)};
  }
  for (const Node node : nodes) {
    node.set_selected(true, Reach::subtree);
  }
}

/// -1..1 becomes 0..255. The background is clear.
Image encode_normals(const ImageOf<Vec3>& normals) {
  const auto byte = [](float value) {
    return static_cast<std::uint8_t>(std::clamp((value * 127.5F) + 128, 0.F, 255.F));
  };
  Image image = Image::filled({normals.width, normals.height});
  std::ranges::transform(normals.pixels, image.pixels.begin(), [&](Vec3 normal) {
    return normal == Vec3{0} ? Rgba8{} : Rgba8{byte(normal.x), byte(normal.y), byte(normal.z), 255};
  });
  return image;
}

void save(const Capture& capture, Channel channel, const std::filesystem::path& file) {
  switch (channel) {
    case Channel::color:
      return save_png(capture.color, file);
    case Channel::id:
      return save_png(capture.ids, file);
    case Channel::label:
      return save_png(capture.labels, file);
    case Channel::depth:
      return save_pfm(capture.depth, file);
    case Channel::normal:
      return save_png(encode_normals(capture.normals), file);
  }
}

}  // namespace

void render(const RenderArguments& arguments) {
  check_outputs(arguments);
  if (arguments.model.seconds && !arguments.model.animation) {
    throw UsageError{"--time needs --animation"};
  }
  const DrawArguments& draw = arguments.draw;
  // Drivers take a few tenths of a second to start, in which the file is read.
  std::future<Device> device = std::async(std::launch::async, [&] { return Device::create(draw.device); });

  ModelData data = read(arguments.model);
  warn(data.warnings);
  Scene scene;
  spawn(scene, std::move(data), arguments.model);
  const Camera camera = choose_camera(scene, arguments.camera, draw.size);
  if (scene.bounds().empty()) {
    note("warning: the scene has nothing to draw");
  }
  StageOptions light = stage_options(arguments.lights, draw);
  light.ground = light.ground && arguments.channel == Channel::color;
  Stage stage{scene, light};
  set_sky_and_fog(scene, draw);
  ViewSettings view = view_settings(draw, stage);
  stage.follow(scene, camera, view.shadows);
  for (const std::string& name : arguments.selected) {
    select_by_name(scene, name);
    view.effects.outline.emplace();
  }

  Renderer renderer{device.get()};
  note_adapter(renderer.device());
  const Channel channel = arguments.channel;
  CaptureOptions options{.view = view,
                         .color = channel == Channel::color,
                         .depth = channel == Channel::depth,
                         .normals = channel == Channel::normal,
                         .ids = channel == Channel::id,
                         .labels = channel == Channel::label};
  options.view.statistics = arguments.stats || !draw.trace.empty();
  const Capture capture = renderer.capture(scene, camera, draw.size, options);
  warn(renderer.take_warnings());

  if (capture.stats) {
    save_trace({&*capture.stats, 1}, draw.trace);
  }
  save(capture, channel, arguments.output);
  if (arguments.stats) {
    fmt::print("{}\n", to_json(capture.stats.value()));
  }
}

}  // namespace myriad::cli
