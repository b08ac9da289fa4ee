#include <fmt/format.h>

#include <future>

#include "darkroom.hpp"
#include "lighting.hpp"
#include "process.hpp"
#include "progress_bar.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

/// Building the kernels that cull takes a quarter of a small picture's whole time on a software driver. One picture of
/// a few objects that are all in view gains nothing from them.
bool repays_culling(const Scene& scene, const Shot& shot) {
  constexpr std::size_t few_nodes = 1000;
  constexpr std::uint64_t few_corners = 6'000'000;  // a larger mesh is culled piece by piece
  if (shot.view.statistics || shot.view.debug != DebugView::none || scene.node_count() > few_nodes) {
    return true;
  }
  std::uint64_t corners = 0;
  for (const Mesh mesh : scene.meshes()) {
    corners += std::uint64_t{mesh.draw_count()} * mesh.usage().users;
  }
  const Frustum frustum = shot.camera.frustum(shot.size);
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
  Subject subject{arguments.model, ProgressBar{"Reading"}.part(0, 1)};
  Shoot shoot{subject, arguments, light.get()};
  warn(shoot.warnings());

  Renderer::warm_up();  // while the driver starts
  const Device device = starting.get();
  note_adapter(device);
  Darkroom darkroom{device, {}};
  ProgressBar bar{"Drawing"};
  std::uint32_t finished = 0;
  const auto done = [&](const Developed& developed) {
    warn(developed.warnings);
    if (developed.error) {
      std::rethrow_exception(developed.error);
    }
    if (arguments.stats) {
      ProgressBar::erase();
      fmt::print("{}\n", to_json(developed.stats.value()));
    }
    if (++finished < shoot.frames()) {
      bar.show(static_cast<double>(finished) / shoot.frames(),
               fmt::format("{} of {} frames", finished, shoot.frames()));
    }
  };
  if (is_sequence(arguments)) {
    make_folders(outputs_of(arguments, 0));
  }
  for (std::uint32_t frame = 0; frame < shoot.frames() && !DeferredInterrupt::requested(); ++frame) {
    Shot shot = shoot.shot(frame);
    shot.view.plain = shot.view.plain || (shoot.frames() == 1 && !repays_culling(subject.scene(), shot));
    darkroom.take(subject.scene(), std::move(shot), done);
  }
  darkroom.finish();
}

}  // namespace myriad::cli
