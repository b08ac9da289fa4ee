// The program behind <myriad-viewer>. viewer.d.ts describes the `page` that it works for.
#include <emscripten/val.h>

#include <myriad/app.hpp>
#include <myriad/fetch.hpp>
#include <myriad/myriad.hpp>
#include <myriad/staging.hpp>

using namespace myriad;
using emscripten::val;

namespace {

constexpr double radians_a_second = 0.4;

/// Takes a value that the page has left, or undefined.
val take(val& page, const char* name) {
  val value = page[name];
  page.delete_(name);
  return value;
}

val describe(const Scene& scene, const Opened& opened) {
  double triangles = 0;
  for (const Mesh& mesh : scene.meshes()) {
    triangles += mesh.data().topology == Topology::triangles ? mesh.draw_count() / 3 : 0;
  }
  val animations = val::array();
  for (const ClipInfo& clip : opened.model ? opened.model.clips() : std::vector<ClipInfo>{}) {
    animations.call<void>("push", clip.name);
  }
  val warnings = val::array(opened.warnings);
  for (const UnknownAsset& unknown : opened.unknown_assets) {
    warnings.call<void>("push",
                        unknown.path + ": the unknown " + unknown.kind + " \"" + unknown.name + "\" has a stand-in");
  }
  val info = val::object();
  info.set("name", opened.name);
  info.set("nodes", scene.node_count());
  info.set("triangles", triangles);
  info.set("animations", animations);
  info.set("warnings", warnings);
  return info;
}

class Viewer {
 public:
  void operator()(const Tick& tick) {
    if (const val request = take(page_, "request"); !request.isUndefined()) {
      placeholders_ = request["placeholders"].as<bool>();
      start(tick, request["url"].as<std::string>(), request["root"].as<std::string>());
    }
    try {
      if (std::optional<SceneFile> file = fetch_.take()) {
        show(tick, std::move(*file));
      }
    } catch (const Error& error) {
      page_.call<void>("failed", std::string{error.what()});
    } catch (const std::bad_alloc&) {
      page_.call<void>("failed", std::string{"there is not enough memory for the model"});
    }
    follow_settings(tick);
    if (stage_) {
      move_camera(tick);
      stage_->follow(tick.scene, tick.camera, tick.view.settings.shadows);
    }
  }

 private:
  void start(const Tick& tick, const std::string& url, const std::string& root) {
    fetch_ = {};
    if (url.empty()) {
      stage_.reset();
      replace_scene(tick, Scene{}, {});
      return;
    }
    // Until the next frame takes a newer request, the old file's progress is of no interest.
    const auto report = [page = page_](double done) {
      if (page["request"].isUndefined()) {
        page.call<void>("progressed", done);
      }
      return true;
    };
    fetch_ = fetch_scene_file(url, {.read = {.root = root, .on_progress = report}, .placeholders = placeholders_});
    fetch_.on_end(tick.wake);
  }

  /// What was shown stays if this fails.
  void show(const Tick& tick, SceneFile file) {
    Scene scene{file.scene_options};
    const bool authored = file.document != nullptr;
    Opened opened = add_file(scene, std::move(file), {.placeholders = placeholders_});
    const val info = describe(scene, opened);
    stage_ = Stage{scene, {.authored = authored}};
    replace_scene(tick, std::move(scene), std::move(opened));
    page_.call<void>("opened", info);
  }

  void replace_scene(const Tick& tick, Scene scene, Opened opened) {
    tick.camera = {};
    tick.scene = std::move(scene);
    opened_ = std::move(opened);
    tick.view.settings = opened_.view;
    clip_ = -1;
    framed_for_ = Size{};
  }

  void follow_settings(const Tick& tick) {
    const int background = page_["background"].as<int>();
    tick.view.settings.background =
        background < 0 ? opened_.view.background : Color::srgb(static_cast<std::uint32_t>(background));
    tick.view.settings.exposure = opened_.view.exposure * page_["exposure"].as<float>();
    const int clip = page_["clip"].as<int>();
    if (clip == std::exchange(clip_, clip) || !opened_.model || opened_.model.clips().empty()) {
      return;
    }
    const Player player = opened_.roots.front().player();
    if (clip >= 0 && std::cmp_less(clip, player.clips().size())) {
      player.play(clip);
    } else {
      player.stop();
    }
  }

  /// The first view follows the canvas's shape until the camera is moved.
  void move_camera(const Tick& tick) {
    const bool untouched = tick.camera.position == home_.position && tick.camera.rotation == home_.rotation;
    if (take(page_, "reframe").isTrue() || (untouched && tick.size != framed_for_)) {
      framed_for_ = Size{};
    }
    if (framed_for_ == Size{} && tick.size.width > 0 && tick.size.height > 0) {
      const std::optional<Camera> authored = opened_.camera_for(tick.size);
      tick.camera = home_ = authored ? *authored : frame_scene(tick.scene, tick.size);
      tick.controls.target.reset();
      framed_for_ = tick.size;
    }
    if (page_["autoRotate"].as<bool>()) {
      tick.controls.orbit(tick.scene, tick.camera, {radians_a_second * tick.seconds, 0});
    }
  }

  val page_ = val::module_property("page");
  Fetch<SceneFile> fetch_;
  Opened opened_;
  std::optional<Stage> stage_;
  Camera home_;
  Size framed_for_;
  int clip_ = -1;
  bool placeholders_ = false;
};

}  // namespace

int main() { return run({.controls = CameraControls{}, .on_demand = true}, Scene{}, Camera{}, Viewer{}); }
