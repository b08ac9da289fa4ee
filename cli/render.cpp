#include <fmt/format.h>

#include <future>

#include "darkroom.hpp"
#include "lighting.hpp"
#include "process.hpp"
#include "progress_bar.hpp"
#include "shared.hpp"

namespace myriad::cli {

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
    darkroom.take(subject.scene(), shoot.shot(frame), done);
  }
  darkroom.finish();
}

}  // namespace myriad::cli
