// A workload of `myriad bench`, in a canvas: workload NAME COUNT.
#include <algorithm>
#include <myriad/app.hpp>
#include <string>

#include "bench/workloads.hpp"
#include "shared.hpp"

using namespace myriad;

void cli::warn(const std::vector<std::string>& /*warnings*/) {}  // of model files, which these workloads lack

int main(int /*argc*/, char** argv) {
  static cli::BenchArguments arguments;
  const auto kinds = cli::workload_kinds();
  const auto kind = std::ranges::find(kinds, std::string_view{argv[1]}, &cli::WorkloadKind::name);
  const auto count = static_cast<std::uint32_t>(std::stoul(argv[2]));
  arguments.draw.view.shadows.enabled = kind->has_shadows;
  const auto update = [kind, count, step = cli::Step{}](const Tick& tick) mutable {
    if (!step) {
      tick.camera = cli::set_stage(tick.scene, arguments.draw.view.shadows);
      step = kind->add_objects({tick.scene, tick.camera, count, arguments.workload, arguments.draw});
      tick.view.settings = arguments.draw.view;
    }
    step(static_cast<std::uint32_t>(tick.frame));
  };
  return run({.advance_scene = false}, Scene{}, Camera{}, update);
}
