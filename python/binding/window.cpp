// The window's loop on a scene that Python keeps.
#include "by_hand.hpp"

namespace myriad::python {
namespace {

/// Python's side of a Tick. The loop owns a scene, a view and a renderer, and lends them to Python for each callback.
/// Between callbacks it has the turn, so no other call sees what is left in their place.
class Loan {
 public:
  Loan(Given scene, Given camera, Given update)
      : update_{nb::borrow(update)},
        scene_{ref<Scene>(scene, "scene")},
        tick_{Helper{"myriad.window", "Tick"}(scene, camera, instance_of(View{}))},
        held_{nb::make_tuple(scene, tick_.attr("view"))},
        view_{*find<View>(held_[1])} {}

  /// Without the GIL, and with the turn.
  void frame(const Tick& tick) {
    if (loop_scene_ == nullptr) {
      loop_scene_ = &tick.scene;
      std::swap(scene_, tick.scene);
    }
    tick.wake();  // so that signals and other threads are served while all is still
    if (renderer_ == nullptr) {
      const Reentry reentry;
      held_renderer_ = instance_of(Renderer{tick.renderer.device()});
      renderer_ = find<Renderer>(held_renderer_);
      tick_.attr("renderer") = held_renderer_;
    }
    const Swapped swapped{*this, tick};
    const Reentry reentry{true};
    try {
      call(tick);
    } catch (const nb::python_error&) {
      reentry.fail();
    }
  }

  /// Before the loop's scene goes.
  void take_back() {
    if (loop_scene_ != nullptr) {
      std::swap(scene_, *std::exchange(loop_scene_, nullptr));
    }
  }

 private:
  struct Swapped {
    Swapped(Loan& own, const Tick& of) : loan{own}, tick{of} { swap(); }
    Swapped(const Swapped&) = delete;
    Swapped& operator=(const Swapped&) = delete;
    ~Swapped() { swap(); }
    void swap() const {
      std::swap(loan.scene_, tick.scene);
      std::swap(loan.view_, tick.view);
      std::swap(*loan.renderer_, tick.renderer);
    }
    Loan& loan;
    const Tick& tick;
  };

  void call(const Tick& tick) {
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error{};
    }
    Camera& camera = ref<Camera>(tick_.attr("camera"), "Tick.camera");
    run_short([&] { camera = tick.camera; });
    tick_.attr("seconds") = tick.seconds;
    tick_.attr("elapsed") = tick.elapsed;
    tick_.attr("frame") = tick.frame;
    tick_.attr("size") = to(tick.size);
    tick_.attr("scale") = tick.scale;
    tick_.attr("input") = to(tick.input);
    tick_.attr("controls") = to(tick.controls);
    tick_.attr("title") = to(tick.title);
    tick_.attr("overlay") = tick.overlay;
    if (!update_.is_none()) {
      invoke(update_, {tick_});
    }
    tick.camera = from<Camera>(tick_.attr("camera"), "Tick.camera");
    tick.controls = from<CameraControls>(tick_.attr("controls"), "Tick.controls");
    tick.title = from<std::string>(tick_.attr("title"), "Tick.title");
    tick.overlay = from<bool>(tick_.attr("overlay"), "Tick.overlay");
    if (nb::cast<bool>(tick_.attr("_quitting"))) {
      tick.quit();
    }
  }

  nb::object update_;
  Scene& scene_;
  nb::object tick_;
  nb::tuple held_;  // the tick's attributes can be replaced
  View& view_;
  nb::object held_renderer_;
  Renderer* renderer_ = nullptr;
  Scene* loop_scene_ = nullptr;
};

nb::object run_window(Given scene, Given camera, Given update, Given whole, const nb::kwargs& fields) {
  static constinit Helper entry{"myriad._window", "run"};
  static bool is_open = false;
  auto options = described<AppOptions>(whole, "options", fields);
  const auto start = from<Camera>(camera, "camera");
  auto* const run_loop = reinterpret_cast<decltype(&run)>(nb::borrow<nb::capsule>(entry.get()).data());
  Loan loan{scene, camera, update};
  note_gpu_use();
  if (std::exchange(is_open, true)) {
    throw Error{ErrorCode::unsupported, "a window is open already, and there can be only one"};
  }
  const std::shared_ptr<void> closes{nullptr, [](void*) { is_open = false; }};
  return to(run_long([&] {
    // The loop drops its callback just before its scene.
    std::shared_ptr<Loan> lent{&loan, [](Loan* own) { own->take_back(); }};
    return run_loop(options, Scene{}, start, [own = std::move(lent)](const Tick& tick) { own->frame(tick); });
  }));
}

/// Keys and buttons share the names "left" and "right", so a button is asked for by its enumerator or its keyword.
template <bool (Input::*OfKey)(Key) const, bool (Input::*OfButton)(Button) const>
nb::object ask(Given self, Given key, Given button) {
  const Input& input = ref<Input>(self, "self");
  if (key.is_none() || nb::isinstance(key, enum_type<Button>)) {
    return to((input.*OfButton)(from<Button>(key.is_none() ? button : key, "button")));
  }
  return to((input.*OfKey)(from<Key>(key, "key")));
}

}  // namespace

void bind_window() {
  define("",
         "def run(scene: myriad._core.Scene, camera: myriad._core.Camera, "
         "update: collections.abc.Callable[[myriad.window.Tick], object] | None = None, "
         "options: myriad._core.AppOptions = ..., **AppOptions) -> int",
         "Opens a window, and calls `update` and draws until it is closed. `show` adds a camera, light and controls.",
         run_window);
  const auto signature = [](const char* name) {
    return std::string{"def "} + name +
           "(self, key: myriad._core.Key | myriad._core.Button | str | None = None, "
           "button: myriad._core.Button | str | None = None) -> bool";
  };
  define("Input", signature("down").c_str(), "Whether it is held.", ask<&Input::down, &Input::down>);
  define("Input", signature("pressed").c_str(), doc_of("Input::pressed"), ask<&Input::pressed, &Input::pressed>);
  define("Input", signature("released").c_str(), "", ask<&Input::released, &Input::released>);
  define_property(
      "CameraControls",
      {"follows_surface", "bool", "bool", "", "Whether panning and zooming keep to the depth under the pointer."},
      [](Given self) { return to(bool{ref<CameraControls>(self, "self").find_surface}); },
      [](Given self, Given value) {
        ref<CameraControls>(self, "self").find_surface =
            from<bool>(value, "follows_surface") ? nearest_surface : nullptr;
      });
}

}  // namespace myriad::python
