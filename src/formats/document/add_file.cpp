// Adds a file to a scene as one step, which is taken back if it fails.
#include <algorithm>
#include <ranges>

#include "formats/document/loader.hpp"
#include "formats/document/scene_watch.hpp"
#include "formats/document/source_map.hpp"
#include "formats/progress.hpp"
#include "scene/handles.hpp"

namespace myriad {
namespace formats::document {
namespace {

/// The assets of one kind that a scene has now.
template <class H>
class Mark {
 public:
  explicit Mark(const detail::SceneState& scene) : last_{(scene.*detail::Kind<H>::pool).last_generation()} {}

  void remove_newer(Scene& scene) const {
    const detail::SceneState& state = detail::Access::state(scene);
    const auto& pool = state.*detail::Kind<H>::pool;
    for (std::uint32_t index = pool.size(); index-- > 0;) {
      if (pool.find(index) != nullptr && pool.ref(index).generation > last_) {
        scene.remove(detail::handle_of<H>(state, pool.ref(index)));
      }
    }
  }

 private:
  std::uint32_t last_;
};

/// A scene as it was before a load.
class Checkpoint {
 public:
  explicit Checkpoint(const detail::SceneState& scene)
      : marks_(scene, scene, scene, scene, scene, scene, scene),
        ambient_{scene.ambient},
        environment_{scene.environment},
        sky_{scene.sky},
        fog_{scene.fog} {}

  /// In reverse order, so that the nodes added next get the same ids as if the load had not happened.
  void restore(Scene& scene, const std::vector<Node>& added) const {
    for (const Node node : added | std::views::reverse) {
      if (node.alive()) {
        scene.remove(node);
      }
    }
    std::apply([&](const auto&... mark) { (mark.remove_newer(scene), ...); }, marks_);
    scene.set_ambient(ambient_);
    scene.set_environment(environment_);
    scene.set_sky(sky_);
    scene.set_fog(fog_);
  }

 private:
  std::tuple<Mark<World>, Mark<Model>, Mark<LevelGroup>, Mark<Mesh>, Mark<Material>, Mark<Texture>, Mark<Shader>>
      marks_;
  Color ambient_;
  std::optional<Environment> environment_;
  std::optional<Sky> sky_;
  std::optional<Fog> fog_;
};

Opened add_model_file(Scene& scene, SceneFile& file, const OpenOptions& options) {
  Opened opened{.name = file.model->name, .warnings = std::move(file.model->warnings)};
  opened.model = scene.add_model(*std::move(file.model));
  opened.roots = {
      scene.spawn(opened.model, {.parent = options.parent, .scene = options.model_scene, .variant = options.variant})};
  report(options.read.on_progress, 1);
  if (file.model_source && !file.files.empty()) {
    source_map_of(scene).name_model(opened.model, {utf8(file.model_source->file.filename()), file.model_source});
  }
  return opened;
}

}  // namespace
}  // namespace formats::document

Opened add_file(Scene& scene, SceneFile file, const OpenOptions& options) {
  using namespace formats::document;
  if (!file.model && !file.document) {
    fail(ErrorCode::invalid_argument, "the SceneFile is empty: it was moved from, or never read");
  }
  formats::report(options.read.on_progress, 0);
  const detail::SceneState& state = detail::Access::state(scene);
  detail::optional_ref_in(state, options.parent);
  source_map_of(scene).sweep();
  const Checkpoint before{state};
  const SceneWatch watch{scene, SceneWatch::Job::load};
  OpenOptions watched = options;
  watched.read.on_progress = watch.checked(options.read.on_progress);
  std::vector<Node> added;
  const auto take_back = [&] {
    if (watch.intact()) {
      before.restore(scene, added);
    }
  };
  try {
    Opened opened = file.model ? add_model_file(scene, file, watched)
                               : add_document(scene, *file.document, file.document.use_count() == 1, watched, added);
    watch.check();
    opened.files = std::move(file.files);
    return opened;
  } catch (const std::bad_alloc&) {
    take_back();
    fail(ErrorCode::limit, "there is not enough memory to add the file; it ran out after {} nodes", added.size());
  } catch (...) {
    take_back();
    throw;
  }
}

}  // namespace myriad
