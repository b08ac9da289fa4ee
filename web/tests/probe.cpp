// The program that the tests of the browser build drive. Its first argument says what it does.
#include "probe.hpp"

#include <emscripten/em_js.h>

#include <myriad/app.hpp>
#include <myriad/shapes.hpp>

#include "scenes.hpp"

// clang-format off
EM_JS(void, probe_report, (const char* name, const char* text, const void* bytes, std::size_t count), {
  Module.report(UTF8ToString(name), UTF8ToString(text), HEAPU8.slice(bytes, bytes + count));
})
// clang-format on

namespace myriad::test {

void report(const char* name, const std::string& text, std::span<const std::byte> bytes) {
  probe_report(name, text.c_str(), bytes.data(), bytes.size());
}

namespace {

void capture_later(const Tick& tick, Size size) {
  CaptureOptions options{.view = tick.view.settings};
  options.view.statistics = true;
  tick.renderer.capture(tick.scene, tick.camera, size, options, [](Result<Capture> result) {
    try {
      const Capture& capture = result.get();
      report("capture", to_json(*capture.stats), std::as_bytes(std::span{capture.color.pixels}));
    } catch (const Error& error) {
      report("no capture", error.what());
    }
  });
}

int draw_sample(std::string_view name) {
  Sample sample = make_sample(name);
  return run({.view = sample.view, .device = {.portable = true}, .advance_scene = false}, std::move(sample.scene),
             sample.camera, [](const Tick& tick) {
               if (tick.frame == 0) {
                 capture_later(tick, picture_size);
               }
               if (tick.frame + 1 == frames_compared) {
                 report("last frame");
               }
             });
}

std::string whole(DVec2 point) {
  return std::to_string(std::lround(point.x)) + "," + std::to_string(std::lround(point.y));
}

void report_input(const Input& input) {
  for (std::size_t key = 0; key < key_count; ++key) {
    if (input.released(static_cast<Key>(key))) {
      report("key", std::to_string(key));
    }
  }
  for (const Button button : {Button::left, Button::middle, Button::right}) {
    if (input.released(button)) {
      report(input.clicked(button) ? "click" : "drag",
             std::to_string(static_cast<int>(button)) + " " + whole(input.pointer()));
    }
  }
  if (input.wheel() != DVec2{0}) {
    report("wheel", whole(input.wheel()));
  }
  if (input.pinch() != 1) {
    report("pinch", std::to_string(input.pinch()));
  }
  for (const DroppedFile& file : input.dropped()) {
    report("drop", file.path, file.bytes);
  }
}

void report_refusal(const std::function<void()>& call) {
  try {
    call();
    report("refusal", "none");
  } catch (const Error& error) {
    report("refusal", error.what());
  }
}

/// The square through a straight lens and a fisheye, with every channel.
void report_views(const Tick& tick) {
  std::array cameras{tick.camera, tick.camera};
  cameras[1].lens = FisheyeLens{DVec2{28}, DVec2{16}, {32, 32}};
  FlowHistory history;
  const CaptureOptions options{.view = tick.view.settings,
                               .depth = true,
                               .labels = true,
                               .base_color = true,
                               .positions = true,
                               .objects = true,
                               .flow = &history};
  tick.renderer.render_views(tick.scene, cameras, {32, 32}, options, {}, [](Result<Captures> result) {
    const Captures& all = result.get();
    std::string text;
    for (std::size_t view = 0; view < all.count(); ++view) {
      text += whole({all.color().at(view, 16, 16).r, all.labels().at(view, 16, 16)}) + " " +
              whole({10 * all.depth().at(view, 16, 16), all.objects(view).at(0).pixels}) + ";";
    }
    report("views", text);
  });
}

/// A red square on blue, which draws on demand. Keys make it do things.
int draw_square() {
  Scene scene;
  const Material red = scene.add_material({.base_color = {1, 0, 0}, .unlit = true});
  const Node square = scene.add({.mesh = scene.add_mesh(shapes::box()), .material = red, .label = 7});
  const auto update = [square](const Tick& tick) {
    report("size", whole({tick.size.width, tick.size.height}));
    report_input(tick.input);
    if (tick.input.pressed(Key::b)) {
      report_refusal([] { std::ignore = Device::create(); });
      report_refusal([&] { tick.renderer.device().wait(); });
      report_refusal([&] { std::ignore = tick.renderer.capture(tick.scene, tick.camera, {4, 4}); });
      report_refusal([&] { std::ignore = RenderTexture{tick.renderer.device(), {4, 4}}.read(); });
    }
    if (tick.input.pressed(Key::m)) {
      const Shader broken = tick.scene.add_shader(
          {"broken", "fn surface(in: SurfaceInput, given: Surface) -> Surface {\n\n  return nothing;\n}"});
      square.set_material(tick.scene.add_material({.shader = broken}));
      capture_later(tick, {4, 4});
    }
    if (tick.input.pressed(Key::p)) {
      tick.renderer.pick(
          tick.scene, tick.camera, tick.view.settings, tick.size, {tick.size.width / 2, tick.size.height / 2, 1, 1},
          [](Result<std::vector<PickHit>> hits) { report("pick", std::to_string(hits.get().at(0).label)); });
    }
    if (tick.input.pressed(Key::v)) {
      report_views(tick);
    }
    if (tick.input.pressed(Key::c)) {
      tick.view.settings.background = Color::transparent();
    }
    if (tick.input.pressed(Key::t)) {
      throw Error{ErrorCode::invalid_argument, "<b>thrown</b>"};
    }
    if (tick.input.pressed(Key::q)) {
      tick.quit();
    }
  };
  AppOptions options{.view = {.background = {0, 0, 1}}, .on_demand = true, .overlay = true};
  return run(options, std::move(scene), Camera::perspective({.eye = {0, 0, 4}}), [update](const Tick& tick) {
    tick.overlay = tick.overlay && tick.frame > 0;
    update(tick);
  });
}

}  // namespace
}  // namespace myriad::test

int main(int /*count*/, char** arguments) {
  using namespace myriad;
  const std::string_view mode = arguments[1];
  if (mode == "variants") {
    Device::request({.portable = true}, [](Result<Device> device) { test::build_variants(device.get()); });
    return 0;
  }
  return mode == "square" ? test::draw_square() : test::draw_sample(mode);
}
