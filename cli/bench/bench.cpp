#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <myriad/dependencies.hpp>
#include <numbers>

#include "bench/timing.hpp"
#include "bench/views.hpp"
#include "bench/workloads.hpp"
#include "claims.hpp"
#include "json.hpp"
#include "lighting.hpp"
#include "process.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

constexpr std::uint32_t counted_frames = 4;

/// Draws a workload's frames one after another, off screen.
class FrameLoop {
 public:
  FrameLoop(const Device& device, const DrawArguments& draw, const Workload& workload, Step step)
      : renderer_{device}, target_{device, draw.size}, view_{draw.view}, workload_{workload}, step_{std::move(step)} {}

  void prepare() { renderer_.prepare(workload_.scene, view_.settings); }
  [[nodiscard]] Image picture() const { return target_.read(); }

  /// Draws until either limit is reached, and drains the GPU before the clock stops.
  Json time(std::uint32_t frame_limit, double most_seconds) {
    std::vector<double> durations;
    double updating = 0;
    const double waited_before = renderer_.waited_seconds();
    const double start = now();
    double last = start;
    while (durations.size() < frame_limit && (durations.size() < fewest_frames || last - start < most_seconds)) {
      updating += draw_frame();
      const double end = now();
      durations.push_back(end - std::exchange(last, end));
    }
    const double busy = last - start - (renderer_.waited_seconds() - waited_before);
    renderer_.device().wait();
    const double total = now() - start;

    std::ranges::sort(durations);
    const auto mean_ms = [&](double seconds) {
      return rounded(1000 * seconds / static_cast<double>(durations.size()));
    };
    return {{"frames", durations.size()},
            {"frame_ms", mean_ms(total)},
            {"frame_ms_p99", rounded(1000 * durations[(durations.size() * 99 - 1) / 100])},
            {"cpu_ms", mean_ms(busy)},
            {"update_ms", mean_ms(updating)}};
  }

  /// Draws a few more frames with statistics, which are off in the timed frames.
  std::vector<FrameStats> count() {
    view_.settings.statistics = true;
    std::vector<FrameStats> frames;
    for (std::uint32_t i = 0; i <= counted_frames; ++i) {
      draw_frame();
      renderer_.device().wait();
      if (i > 0) {  // the first sets the counters up
        frames.push_back(view_.stats().value());
      }
    }
    warn(renderer_.take_warnings());
    return frames;
  }

 private:
  /// Returns the time that the workload's own changes took.
  double draw_frame() {
    const double updating = seconds_of([&] { step_(frame_++); });
    renderer_.render(workload_.scene, workload_.camera, view_, target_);
    return updating;
  }

  Renderer renderer_;
  RenderTexture target_;
  View view_;
  Workload workload_;
  Step step_;
  std::uint32_t frame_ = 0;
};

void select_nearest(const Scene& scene, DVec3 eye, std::size_t count) {
  std::vector<Node> objects = scene.nodes();
  std::erase_if(objects, [](Node node) { return !node.mesh(); });
  const std::span nearest = std::span{objects}.first(std::min(count, objects.size()));
  std::ranges::nth_element(objects, objects.begin() + std::ssize(nearest), {},
                           [&](Node node) { return glm::distance(node.position(), eye); });
  for (const Node node : nearest) {
    node.set_selected(true);
  }
}

/// The mean time of each pass that ran on the GPU.
Json gpu_times(const std::vector<FrameStats>& frames) {
  Json times = Json::object();
  for (const FrameStats& frame : frames) {
    for (const PassTime& pass : frame.passes) {
      if (pass.gpu_ms > 0) {
        times[pass.name] = rounded(times.value(pass.name, 0.0) + (pass.gpu_ms / static_cast<double>(frames.size())));
      }
    }
  }
  return times;
}

/// Casts rays from the camera, on one thread: through random pixels, and then in random directions.
Json time_rays(const Scene& scene, const Camera& camera, Size size, std::uint32_t count) {
  auto random = [draws = std::uint32_t{0}]() mutable { return hash(draws++); };
  const auto through_pixel = [&] { return camera.ray({random() * size.width, random() * size.height}, size); };
  const auto any_direction = [&] {
    const double y = (2 * random()) - 1;
    const double angle = 2 * std::numbers::pi * random();
    const double across = std::sqrt(1 - (y * y));
    return Ray{camera.position, {across * std::cos(angle), y, across * std::sin(angle)}};
  };
  Json report{{"count", count},
              {"first_s", rounded(seconds_of([&] { std::ignore = scene.cast_ray(through_pixel()); }))}};
  const auto measure = [&](const std::string& name, const auto& next_ray) {
    std::vector<Ray> rays(count);
    std::ranges::generate(rays, next_ray);
    std::ptrdiff_t hits = 0;
    const auto hit = [&](const Ray& ray) { return scene.cast_ray(ray).has_value(); };
    report[name + "_us"] = rounded(1e6 * seconds_of([&] { hits = std::ranges::count_if(rays, hit); }) / count);
    report[name + "_hits"] = hits;
  };
  measure("pixel", through_pixel);
  measure("direction", any_direction);
  return report;
}

void print_summary(const Json& report, const FrameStats& last) {
  const auto number = [&](const char* key) { return report.at(key).get<double>(); };
  const auto text = [&](const char* key) { return report.at(key).get<std::string>(); };
  fmt::print("{} of {:.0f} at {} on {} ({})\n", text("workload"), number("count"), text("size"), text("adapter"),
             text("backend"));
  fmt::print("frame    {:.2f} ms (99th percentile {:.2f}) over {:.0f} frames\n", number("frame_ms"),
             number("frame_ms_p99"), number("frames"));
  fmt::print("CPU      {:.2f} ms, of which {:.2f} to change the scene\n", number("cpu_ms"), number("update_ms"));
  for (const auto& pass : report.at("gpu_ms").items()) {
    fmt::print("GPU      {:.2f} ms  {}\n", pass.value().get<double>(), pass.key());
  }
  fmt::print("objects  {}: {} drawn, {} outside the view, {} occluded\n", last.objects, last.drawn, last.frustum_culled,
             last.occluded);
  fmt::print("draws    {} for {} triangles, after {} bytes of uploads\n", last.draws.opaque + last.draws.transparent,
             last.triangles, last.upload_bytes);
  fmt::print("raster   {} triangles in compute and {} in hardware; {} pieces of large meshes\n",
             last.computed_triangles, last.triangles - last.computed_triangles, last.pieces);
  if (!last.draws.shadow.empty()) {
    fmt::print("shadows  {} draws, by map\n", fmt::join(last.draws.shadow, " + "));
  }
  fmt::print("start    {:.2f} s to add the objects, {:.2f} s to prepare, {:.2f} s for the first frame\n",
             number("setup_s"), number("prepare_s"), number("first_frame_s"));
  fmt::print("memory   {:.0f} MB at the peak\n", number("peak_rss_mb"));
  if (report.contains("rays")) {
    const Json& rays = report.at("rays");
    fmt::print("rays     {:.2f} us through a pixel, {:.2f} us in any direction, after {:.2f} s for the first\n",
               rays.at("pixel_us").get<double>(), rays.at("direction_us").get<double>(),
               rays.at("first_s").get<double>());
  }
}

}  // namespace

void bench(const BenchArguments& arguments) {
  const WorkloadArguments& wanted = arguments.workload;
  std::vector<std::filesystem::path> inputs{wanted.model, panorama_file(arguments.draw)};
  if (!wanted.model.empty()) {
    std::ranges::copy(files_named_by(wanted.model, {}), std::back_inserter(inputs));
  }
  check_overwrites(std::array{arguments.png, arguments.draw.trace}, inputs);
  if (wanted.name == views_workload) {
    return bench_views(arguments);
  }
  if (arguments.views != ViewsArguments{}) {
    throw UsageError{"--read-back, --depth, --fisheye, --one-world: these are for views"};
  }
  const WorkloadKind& kind = *std::ranges::find(workload_kinds(), wanted.name, &WorkloadKind::name);
  if ((wanted.moving || wanted.interpolated) && !kind.can_move) {
    throw UsageError{
        fmt::format("{}: {} has no moving form", wanted.moving ? "--moving" : "--interpolated", kind.name)};
  }
  if (wanted.bulk && !wanted.moving) {
    throw UsageError{"--bulk needs --moving"};
  }
  if (wanted.moving && wanted.interpolated) {
    throw UsageError{"--interpolated excludes --moving"};
  }
  if (!wanted.model.empty() && !kind.takes_model) {
    throw UsageError{fmt::format("--model: {} takes no model", kind.name)};
  }
  DrawArguments draw = arguments.draw;
  draw.view.shadows.enabled = draw.shadows.value_or(kind.has_shadows || wanted.finished);
  if (wanted.finished) {
    Effects& effects = draw.view.effects;
    draw.view.msaa = true;
    draw.surroundings.environment = draw.surroundings.environment.empty() ? "studio" : draw.surroundings.environment;
    effects.ambient_occlusion = effects.ambient_occlusion.value_or(AmbientOcclusion{});
    effects.bloom = effects.bloom.value_or(Bloom{});
  }
  const Device device = Device::create(draw.device);
  note_adapter(device);

  Scene scene;
  Camera camera = set_stage(scene, draw.view.shadows);
  const Node sun = scene.nodes().front();
  add_surroundings(scene, draw);
  const Workload workload{scene, camera, wanted.count.value_or(kind.default_count), wanted, draw};
  Json report{{"workload", wanted.name},
              {"count", workload.count},
              {"moving", wanted.moving},
              {"bulk", wanted.bulk},
              {"interpolated", wanted.interpolated},
              {"finished", wanted.finished},
              {"size", fmt::format("{}x{}", draw.size.width, draw.size.height)},
              {"msaa", draw.view.msaa},
              {"shadows", draw.view.shadows.enabled},
              {"adapter", device.adapter().name},
              {"backend", to_string(device.adapter().backend)}};
  Step step;
  report["setup_s"] = rounded(seconds_of([&] { step = kind.add_objects(workload); }));
  if (wanted.finished) {
    step = [sun, own = std::move(step)](std::uint32_t frame) {
      own(frame);
      sun.rotate_y(0.001F);
    };
  }
  if (arguments.selected > 0) {
    select_nearest(scene, camera.position, arguments.selected);
    draw.view.effects.outline.emplace();
  }
  FrameLoop loop{device, draw, workload, std::move(step)};
  report["prepare_s"] = rounded(seconds_of([&] { loop.prepare(); }));
  report["first_frame_s"] = rounded(seconds_of([&] { loop.time(1, 0); }));
  loop.time(warm_up_frames, warm_up_seconds);
  report.update(loop.time(arguments.frames, timed_seconds));
  report["peak_rss_mb"] = rounded(peak_memory_mb());
  if (!arguments.png.empty()) {
    save_png(loop.picture(), arguments.png);
  }

  const std::vector<FrameStats> counted = loop.count();
  save_trace(counted, draw.trace);
  report["gpu_ms"] = gpu_times(counted);
  if (arguments.rays > 0) {
    report["rays"] = time_rays(scene, camera, draw.size, arguments.rays);
  }
  if (arguments.json) {
    Json line = Json::parse(to_json(counted.back()));
    line.update(report);
    fmt::print("{}\n", to_line(line));
  } else {
    print_summary(report, counted.back());
  }
}

}  // namespace myriad::cli
