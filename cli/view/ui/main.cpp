#include "command_line.hpp"
#include "view/ui/viewer.hpp"

namespace myriad::cli {

void view(const ViewArguments& arguments) {
  // Made in the first frame, which gives it the loop's scene. The loop owns it, so it goes just before that scene does.
  auto owner = std::make_shared<std::optional<viewer::Viewer>>();
  std::optional<viewer::Viewer>& shown = *owner;
  const AppOptions options{.size = arguments.draw.size,
                           .device = arguments.draw.device,
                           .controls = CameraControls{},
                           .on_demand = true,
                           .overlay = true,
                           .imgui = true,
                           .on_close = [&] { return !shown || shown->may_close(); }};
  run(options, Scene{}, Camera{}, [&, kept = std::move(owner)](const Tick& tick) {
    if (!shown) {
      tick.overlay = false;
      shown.emplace(arguments, tick);
    }
    shown->frame(tick);
  });
}

}  // namespace myriad::cli

int main(int count, char** words) { return myriad::cli::run_viewer(count, words, myriad::cli::view); }
