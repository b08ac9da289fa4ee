// The renderer's calls, and the pictures that they give. myriad/captures.py wraps those.
#include <thread>

#include "by_hand.hpp"

namespace myriad::python {
namespace {

bool has_no_light(const Scene& scene, const Camera& camera) {
  static const Color usual_ambient = Scene{}.ambient();
  const WorldDesc world = camera.seen_world() ? camera.seen_world().desc() : WorldDesc{};
  return scene.ambient() == usual_ambient && !scene.environment() && !world.ambient && !world.environment &&
         scene.lights().empty();
}

/// Lights a scene that has no light for as long as this lives, which is within one turn.
class DefaultLight {
 public:
  DefaultLight(Scene& scene, const Camera& camera) : scene_{scene} {
    if (has_no_light(scene, camera)) {
      std::ignore = camera.world_from_view();  // its error comes before the scene is changed
      ShadowSettings unused;
      stage_.emplace(scene, StageOptions{.shadows = false}).follow(scene, camera, unused);
    }
  }
  DefaultLight(const DefaultLight&) = delete;
  DefaultLight& operator=(const DefaultLight&) = delete;
  ~DefaultLight() {
    if (stage_) {
      stage_->strike(scene_);
    }
  }

 private:
  Scene& scene_;
  std::optional<Stage> stage_;
};

/// Runs `draw` in a turn, and passes on the renderer's warnings.
template <class Draw>
void draw_with(Renderer& renderer, const Draw& draw) {
  warn(run_long([&] {
    draw();
    return renderer.take_warnings();
  }));
}

/// The driver's own wait cannot be interrupted. Sleeping for a fiftieth of the time so far adds about 1% to it.
void wait_for(const Captures& pictures) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  while (!pictures.ready()) {
    InterruptScope::check();
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited < 5ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 50, 10ms));
    }
  }
  pictures.wait();
}

/// As a Capture names them.
nb::object asked_for(const CaptureOptions& options) {
  nb::list names;
  for (const auto& [name, is_asked] : {std::pair{"color", options.color && !options.linear_color},
                                       {"linear_color", options.linear_color},
                                       {"depth", options.depth},
                                       {"normals", options.normals},
                                       {"ids", options.ids},
                                       {"labels", options.labels},
                                       {"base_color", options.base_color},
                                       {"positions", options.positions},
                                       {"flow", options.flow != nullptr},
                                       {"objects", options.objects},
                                       {"stats", options.view.statistics}}) {
    if (is_asked) {
      names.append(name);
    }
  }
  return nb::tuple{names};
}

nb::object draw_views(Given self, Given scene, const std::vector<Camera>& cameras, Given size, Given whole, Given flow,
                      Given default_light, bool as_captures, const nb::kwargs& fields) {
  static constinit Helper captures{"myriad.captures", "Captures"};
  Renderer& renderer = ref<Renderer>(self, "self");
  Scene& own = ref<Scene>(scene, "scene");
  const auto picture = from<Size>(size, "size");
  auto options = described<CaptureOptions>(whole, "options", fields);
  options.flow = flow.is_none() ? nullptr : &ref<FlowHistory>(flow, "flow");
  const bool may_light = from(default_light, "default_light", false) && !cameras.empty();
  nb::object result = instance_of(Captures{});
  Captures& pictures = *find<Captures>(result);
  bool is_opengl = false;
  draw_with(renderer, [&] {
    std::optional<DefaultLight> light;
    if (may_light) {
      light.emplace(own, cameras.front());
    }
    pictures = renderer.render_views(own, cameras, picture, options, {.as_captures = as_captures});
    is_opengl = renderer.device().adapter().backend == Backend::opengl;
  });
  return captures(result, cameras.size(), to(picture), asked_for(options), is_opengl);
}

template <class Pixel>
nb::object array_in(Given self, const ImageArray<Pixel>& pictures, std::size_t count) {
  const Size size = pictures.size;
  return array_of(pictures.pixels.data(), {count, size.height, size.width}, {self});
}

template <auto Get>
void define_channel(const char* name) {
  define_property(
      "_Pictures", {name, "", "myriad.types.Array"},
      [](Given self) {
        const Captures& pictures = ref<Captures>(self, "self");
        const auto array = run_long([&] {
          wait_for(pictures);
          return (pictures.*Get)();
        });
        return array_in(self, array, pictures.count());
      },
      nullptr);
}

void define_pictures() {
  bind_class<Captures>("_Pictures", "The memory of a Captures.");
  define_channel<&Captures::color>("color");
  define_channel<&Captures::linear_color>("linear_color");
  define_channel<&Captures::depth>("depth");
  define_channel<&Captures::normals>("normals");
  define_channel<&Captures::ids>("ids");
  define_channel<&Captures::labels>("labels");
  define_channel<&Captures::base_color>("base_color");
  define_channel<&Captures::positions>("positions");
  define_channel<&Captures::flow>("flow");
  define(
      "_Pictures", "def ready(self) -> bool", "", +[](Given self) {
        const Captures& pictures = ref<Captures>(self, "self");
        return to(run_short([&] { return pictures.ready(); }));
      });
  define(
      "_Pictures", "def wait(self) -> None", "", +[](Given self) {
        const Captures& pictures = ref<Captures>(self, "self");
        return give([&] { run_long([&] { wait_for(pictures); }); });
      });
  define(
      "_Pictures", "def objects(self, view: int) -> tuple[myriad._core.SeenObject, ...]", "",
      +[](Given self, Given view) {
        const Captures& pictures = ref<Captures>(self, "self");
        const auto index = from<std::size_t>(view, "view");
        return to(run_long([&] { return pictures.objects(index); }));
      });
  define(
      "_Pictures", "def stats(self, view: int) -> myriad._core.FrameStats | None", "", +[](Given self, Given view) {
        const Captures& pictures = ref<Captures>(self, "self");
        const auto index = from<std::size_t>(view, "view");
        return to(run_long([&] { return pictures.capture(index).stats; }));
      });
}

nb::object render(Given self, Given scene, Given camera, Given view, Given target) {
  Renderer& renderer = ref<Renderer>(self, "self");
  const Scene& own = ref<Scene>(scene, "scene");
  const auto eye = from<Camera>(camera, "camera");
  View& own_view = ref<View>(view, "view");
  if (const Texture* texture = find<Texture>(target)) {
    draw_with(renderer, [&] { renderer.render(own, eye, own_view, *texture); });
  } else {
    const RenderTexture& picture = ref<RenderTexture>(target, "target");
    draw_with(renderer, [&] { renderer.render(own, eye, own_view, picture); });
  }
  return nb::none();
}

nb::object prepare(Given self, Given scene, Given settings, Given target) {
  Renderer& renderer = ref<Renderer>(self, "self");
  const Scene& own = ref<Scene>(scene, "scene");
  const auto view = from<ViewSettings>(settings, "settings", {});
  const RenderTexture* picture = target.is_none() ? nullptr : &ref<RenderTexture>(target, "target");
  draw_with(renderer, [&] { renderer.prepare(own, view, picture != nullptr ? picture->operator Target() : Target{}); });
  return nb::none();
}

nb::object pick(Given self, Given scene, Given camera, Given size, Given area, Given settings, Given whole,
                const nb::kwargs& fields) {
  Renderer& renderer = ref<Renderer>(self, "self");
  const Scene& own = ref<Scene>(scene, "scene");
  const auto eye = from<Camera>(camera, "camera");
  const auto picture = from<Size>(size, "size");
  const nb::tuple corner = items_of(area, "area", 2, 4);
  const auto part = from<Rect>(corner.size() == 2 ? corner + nb::make_tuple(1, 1) : nb::object{corner}, "area");
  const auto view = from<ViewSettings>(settings, "settings", {});
  const auto options = described<PickOptions>(whole, "options", fields);
  const auto answer = std::make_shared<std::optional<Result<std::vector<PickHit>>>>();
  draw_with(renderer, [&] {
    renderer.pick(own, eye, view, picture, part, options,
                  [answer](Result<std::vector<PickHit>> hits) { answer->emplace(std::move(hits)); });
    renderer.device().wait();
  });
  return to(answer->value().get());
}

}  // namespace

void bind_drawing() {
  define_pictures();
  define(
      "Renderer",
      "def capture(self, scene: myriad._core.Scene, camera: myriad._core.Camera, size: tuple[int, int], "
      "options: myriad._core.CaptureOptions = ..., flow: myriad._core.FlowHistory | None = None, "
      "default_light: bool = False, **CaptureOptions) -> myriad.captures.Capture",
      "A picture that depends on no earlier frame. `default_light` lights a scene that has none, as `render` does.",
      +[](Given self, Given scene, Given camera, Given size, Given whole, Given flow, Given light,
          const nb::kwargs& fields) {
        const nb::object all =
            draw_views(self, scene, {from<Camera>(camera, "camera")}, size, whole, flow, light, true, fields);
        return invoke(all.attr("__getitem__"), {nb::int_{0}});
      });
  define(
      "Renderer",
      "def render_views(self, scene: myriad._core.Scene, cameras: collections.abc.Iterable[myriad._core.Camera], "
      "size: tuple[int, int], options: myriad._core.CaptureOptions = ..., "
      "flow: myriad._core.FlowHistory | None = None, default_light: bool = False, as_captures: bool = False, "
      "**CaptureOptions) -> myriad.captures.Captures",
      doc_of("Renderer::render_views"),
      +[](Given self, Given scene, Given cameras, Given size, Given whole, Given flow, Given light, Given as_captures,
          const nb::kwargs& fields) {
        return draw_views(self, scene, from<std::vector<Camera>>(cameras, "cameras"), size, whole, flow, light,
                          from(as_captures, "as_captures", false), fields);
      });
  define("Renderer",
         "def render(self, scene: myriad._core.Scene, camera: myriad._core.Camera, view: myriad._core.View, "
         "target: myriad._core.RenderTexture | myriad._core.Texture) -> None",
         "Draws one frame, and returns before the GPU has. A Texture shows it wherever a material uses that.", render);
  define("Renderer",
         "def prepare(self, scene: myriad._core.Scene, settings: myriad._core.ViewSettings = ..., "
         "target: myriad._core.RenderTexture | None = None) -> None",
         doc_of("Renderer::prepare"), prepare);
  define("Renderer",
         "def pick(self, scene: myriad._core.Scene, camera: myriad._core.Camera, size: tuple[int, int], "
         "area: tuple[int, int] | tuple[int, int, int, int], settings: myriad._core.ViewSettings = ..., "
         "options: myriad._core.PickOptions = ..., **PickOptions) -> tuple[myriad._core.PickHit, ...]",
         "The objects that show at a pixel (x, y) or in a rectangle (x, y, width, height), nearest first.", pick);
  define_property(
      "View", {"settings", "myriad._core.ViewSettings", "myriad._core.ViewSettings", "", "Change them at any frame."},
      [](Given self) { return to(ref<View>(self, "self").settings, {self}); },
      [](Given self, Given value) {
        View& view = ref<View>(self, "self");
        auto settings = from<ViewSettings>(value, "settings");
        run_short([&] { view.settings = std::move(settings); });
      });
  define(
      "", "def _has_no_light(scene: myriad._core.Scene, camera: myriad._core.Camera) -> bool", "",
      +[](Given scene, Given camera) {
        const Scene& own = ref<Scene>(scene, "scene");
        const auto eye = from<Camera>(camera, "camera");
        return to(run_short([&] { return has_no_light(own, eye); }));
      });
}

}  // namespace myriad::python
