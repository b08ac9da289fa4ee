#include "bench/views.hpp"

#include <fmt/format.h>

#include <myriad/renderer.hpp>

#include "bench/timing.hpp"
#include "bench/worlds.hpp"
#include "json.hpp"
#include "lighting.hpp"
#include "process.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

constexpr std::uint32_t default_views = 4096;
constexpr std::uint32_t default_views_of_one_world = 1000;
constexpr Size default_size{64, 64};

/// The first views, side by side.
Image contact_sheet(const Captures& captures) {
  const Size size = captures.size();
  const auto count = static_cast<std::uint32_t>(captures.count());
  const std::uint32_t columns = std::clamp(1024 / size.width, 1U, count);
  const std::uint32_t rows = std::clamp(512 / size.height, 1U, count / columns);
  Image sheet = Image::filled({columns * size.width, rows * size.height});
  const ImageArray<Rgba8> colors = captures.color();
  for (std::uint32_t y = 0; y < sheet.height; ++y) {
    for (std::uint32_t x = 0; x < sheet.width; ++x) {
      sheet.at(x, y) = colors.at((y / size.height * columns) + (x / size.width), x % size.width, y % size.height);
    }
  }
  return sheet;
}

void check(const BenchArguments& arguments) {
  const WorkloadArguments& wanted = arguments.workload;
  if (wanted.moving || wanted.bulk || wanted.interpolated || wanted.finished || arguments.rays > 0 ||
      arguments.selected > 0 || !arguments.draw.trace.empty()) {
    throw UsageError{"views takes no --moving, --bulk, --interpolated, --finished, --rays, --select or --trace"};
  }
  if (arguments.views.one_world && !wanted.model.empty()) {
    throw UsageError{"--one-world excludes --model"};
  }
}

}  // namespace

void bench_views(const BenchArguments& arguments) {
  check(arguments);
  const ViewsArguments& flags = arguments.views;
  const std::filesystem::path& model = arguments.workload.model;
  DrawArguments draw = arguments.draw;
  draw.size = draw.size_is_given ? draw.size : default_size;
  draw.view.shadows.enabled = draw.shadows.value_or(false);
  const Device device = Device::create(draw.device);
  note_adapter(device);

  Scene scene;
  std::ignore = set_stage(scene, draw.view.shadows);
  draw.view.shadows.distance.reset();
  add_surroundings(scene, draw);
  std::vector<Camera> cameras(
      arguments.workload.count.value_or(flags.one_world ? default_views_of_one_world : default_views));
  Json report{{"workload", views_workload},
              {"count", cameras.size()},
              {"size", fmt::format("{}x{}", draw.size.width, draw.size.height)},
              {"read_back", flags.read_back},
              {"depth", flags.depth},
              {"msaa", draw.view.msaa},
              {"shadows", draw.view.shadows.enabled},
              {"adapter", device.adapter().name},
              {"backend", to_string(device.adapter().backend)}};
  Step step;
  report["setup_s"] = rounded(seconds_of([&] {
    if (flags.one_world) {
      step = one_world(scene, cameras, draw);
    } else {
      step = model.empty() ? tables(scene, cameras) : robots(scene, cameras, model);
    }
  }));
  const DVec2 pixels{draw.size.width, draw.size.height};
  for (Camera& camera : flags.fisheye ? std::span{cameras} : std::span<Camera>{}) {
    camera.lens = FisheyeLens{DVec2{pixels.x / std::numbers::pi}, pixels / 2.0, draw.size};
  }

  Renderer renderer{device};
  const CaptureOptions options{.view = draw.view, .depth = flags.depth, .automatic_levels = !flags.depth};
  std::uint32_t frame = 0;
  // Each step's pictures are waited for during the next, as a simulation would.
  const auto time = [&](std::uint32_t frame_limit, double most_seconds) {
    Captures earlier;
    double updating = 0;
    double calling = 0;
    std::uint32_t frames = 0;
    const double start = now();
    for (; frames < frame_limit && (frames < fewest_frames || now() - start < most_seconds); ++frames) {
      updating += seconds_of([&] { step(frame++); });
      Captures newer;
      calling += seconds_of(
          [&] { newer = renderer.render_views(scene, cameras, draw.size, options, {.on_gpu = !flags.read_back}); });
      std::exchange(earlier, newer).wait();
    }
    earlier.wait();
    const double total = now() - start;
    return Json{{"frames", frames},
                {"frame_ms", rounded(1000 * total / frames)},
                {"cpu_ms", rounded(1000 * (updating + calling) / frames)},
                {"update_ms", rounded(1000 * updating / frames)},
                {"views_per_s", std::round(static_cast<double>(cameras.size()) * frames / total)}};
  };
  report["first_frame_s"] = rounded(seconds_of([&] { time(1, 0); }));
  time(warm_up_frames, warm_up_seconds);
  report.update(time(arguments.frames, timed_seconds));
  report["peak_rss_mb"] = rounded(peak_memory_mb());
  warn(renderer.take_warnings());
  if (!arguments.png.empty()) {
    save_png(contact_sheet(renderer.render_views(scene, cameras, draw.size, options)), arguments.png);
  }

  if (arguments.json) {
    fmt::print("{}\n", to_line(report));
    return;
  }
  const auto number = [&](const char* key) { return report.at(key).get<double>(); };
  fmt::print("views of {} at {}x{} on {} ({})\n", cameras.size(), draw.size.width, draw.size.height,
             device.adapter().name, to_string(device.adapter().backend));
  fmt::print("views    {:.0f} a second, {}\n", number("views_per_s"),
             flags.read_back ? "in the host's memory" : "left on the GPU");
  fmt::print("step     {:.2f} ms over {:.0f} steps\n", number("frame_ms"), number("frames"));
  fmt::print("CPU      {:.2f} ms, of which {:.2f} to change the scene\n", number("cpu_ms"), number("update_ms"));
  fmt::print("start    {:.2f} s to add the objects, {:.2f} s for the first step\n", number("setup_s"),
             number("first_frame_s"));
}

}  // namespace myriad::cli
