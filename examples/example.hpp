// What the examples with a window share: an optional argument that quits after that many frames, and reporting errors.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <myriad/app.hpp>
#include <myriad/myriad.hpp>
#include <utility>

#include "scenery.hpp"

struct Example {
  myriad::AppOptions options;
  myriad::Scene scene;
  myriad::Camera camera;
  std::function<void(const myriad::Tick&)> update{};
};

inline int run_example(int argc, char** argv, Example (*make)()) try {
  char* end = nullptr;
  const long long frames = argc > 1 ? std::strtoll(argv[1], &end, 10) : 0;
  if (argc > 2 || (argc == 2 && (frames < 1 || *end != '\0'))) {
    std::fprintf(stderr, "usage: %s [FRAMES]\n", argv[0]);
    return 2;
  }
  Example example = make();
  return run(example.options, std::move(example.scene), example.camera,
             [frames, update = example.update](const myriad::Tick& tick) {
               if (update) {
                 update(tick);
               }
               if (std::cmp_equal(tick.frame + 1, frames)) {
                 tick.quit();
               } else if (frames != 0) {
                 tick.wake();
               }
             });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
