#include <fmt/format.h>

#include <future>

#include "lighting.hpp"
#include "process.hpp"
#include "progress_bar.hpp"
#include "render/render_job.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

/// Building the kernels that cull takes a quarter of a small picture's whole time on a software driver. One picture of
/// a few objects that are all in view gains nothing from them.
bool repays_culling(const Scene& scene, const FrameRequest& request) {
  constexpr std::size_t few_nodes = 1000;
  constexpr std::uint64_t few_corners = 6'000'000;  // a larger mesh is culled piece by piece
  if (is_curved(request.camera.lens) || request.view.statistics || request.view.debug != DebugView::none ||
      scene.node_count() > few_nodes) {
    return true;
  }
  std::uint64_t corners = 0;
  for (const Mesh mesh : scene.meshes()) {
    corners += std::uint64_t{mesh.draw_count()} * mesh.usage().users;
  }
  const Frustum frustum = request.camera.frustum(request.size);
  const auto needs_culling = [&](Node node) {
    const std::optional<Light> light = node.light();
    const bool is_lamp = light && !std::holds_alternative<DirectionalLight>(*light);  // its maps each see a part
    return is_lamp || (!node.parts().empty() && !frustum.intersects(node.world_bounds()));
  };
  return corners > few_corners || std::ranges::any_of(scene.nodes(), needs_culling);
}

}  // namespace

void render(const RenderArguments& arguments) {
  check_outputs(arguments);
  const DrawArguments& draw = arguments.draw;
  // Drivers take a few tenths of a second to start, in which the files are read.
  std::future<Device> starting = std::async(std::launch::async, [&] { return Device::create(draw.device); });
  std::future<StageOptions> light = std::async(std::launch::async, [&] {
    return stage_options(arguments.lights, draw, read_environment(draw, arguments.model.limits));
  });
  LoadedScene loaded{arguments.model, ProgressBar{"Reading"}.part(0, 1)};
  RenderJob job{loaded, arguments, light.get()};
  warn(job.warnings());

  Renderer::warm_up();  // while the driver starts
  const Device device = starting.get();
  note_adapter(device);
  CaptureQueue queue{device};
  ProgressBar bar{"Drawing"};
  std::uint32_t finished = 0;
  const auto done = [&](const CaptureOutcome& outcome) {
    warn(outcome.warnings);
    if (outcome.error) {
      std::rethrow_exception(outcome.error);
    }
    if (arguments.stats) {
      ProgressBar::erase();
      fmt::print("{}\n", to_json(outcome.stats.value()));
    }
    if (++finished < job.frames()) {
      bar.show(static_cast<double>(finished) / job.frames(), fmt::format("{} of {} frames", finished, job.frames()));
    }
  };
  if (is_sequence(arguments)) {
    make_folders(outputs_of(arguments, 0));
  }
  for (std::uint32_t frame = 0; frame < job.frames() && !DeferredInterrupt::requested(); ++frame) {
    FrameRequest request = job.request_frame(frame);
    request.view.plain = request.view.plain || (job.frames() == 1 && !repays_culling(loaded.scene(), request));
    queue.add(loaded.scene(), to_capture_request(std::move(request)), done);
  }
  queue.finish();
}

}  // namespace myriad::cli
