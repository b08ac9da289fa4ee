// A program of a user's own that fetches a model and an image, for fetching.test.mjs: fetching MODEL IMAGE.
#include <emscripten/val.h>

#include <myriad/app.hpp>
#include <myriad/fetch.hpp>
#include <myriad/myriad.hpp>

int main(int /*argc*/, char** argv) {
  using namespace myriad;
  const auto update = [model = fetch_model(argv[1]), image = fetch_image(argv[2]),
                       page = emscripten::val::global()](const Tick& tick) mutable {
    if (std::optional<ModelData> data = model.take()) {
      tick.scene.spawn(tick.scene.add_model(std::move(*data)));
    }
    if (const std::optional<Image> pixels = image.take()) {
      const auto* bytes = &pixels->pixels.front().r;
      page.set("pixels", emscripten::val::array(bytes, bytes + (sizeof(Rgba8) * pixels->pixels.size())));
    }
    if (const std::optional<FrameStats> stats = tick.view.stats()) {
      page.set("triangles", static_cast<double>(stats->triangles));
    }
  };
  return run({.view = {.statistics = true}}, Scene{},
             Camera::perspective({.eye = {0.5, 0.5, 3}, .target = {0.5, 0.5, 0}}), update);
}
