// web_reference SAMPLE FOLDER: saves a view's picture and a capture's, and prints the capture's statistics.
#include <cstdio>
#include <myriad/files.hpp>

#include "scenes.hpp"

int main(int count, char** arguments) try {
  using namespace myriad;
  if (count != 3) {
    std::fputs("usage: web_reference SAMPLE FOLDER\n", stderr);
    return 2;
  }
  const std::string stem = std::string{arguments[2]} + "/" + arguments[1];
  const test::Sample sample = test::make_sample(arguments[1]);
  Renderer renderer{Device::create()};
  CaptureOptions options{.view = sample.view};
  options.view.statistics = true;
  const Capture capture = renderer.capture(sample.scene, sample.camera, test::picture_size, options);
  save_png(capture.color, stem + "-capture-native.png");

  const RenderTexture target{renderer.device(), test::picture_size};
  View view{sample.view};
  for (int frame = 0; frame < test::frames_compared; ++frame) {
    renderer.render(sample.scene, sample.camera, view, target);
  }
  save_png(target.read(), stem + "-canvas-native.png");
  for (const std::string& warning : renderer.take_warnings()) {
    throw Error{ErrorCode::invalid_argument, warning};
  }
  std::puts(to_json(*capture.stats).c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
