#include "view/loading.hpp"

#include "framing.hpp"
#include "lighting.hpp"
#include "shared.hpp"

namespace myriad::viewer {

Loaded load(const cli::ViewArguments& arguments, Size picture, const OnProgress& on_progress) {
  Scene scene;
  Opened opened;
  std::vector<FileStamp> stamps;
  bool is_document = false;
  if (!arguments.model.file.empty()) {
    stamps.push_back(FileStamp::of(arguments.model.file));  // first, so that a change during the reading counts
    SceneFile file = cli::read(arguments.model, cli::part_of(on_progress, 0, cli::reading_share));
    for (std::size_t index = 1; index < file.files.size(); ++index) {
      stamps.push_back(FileStamp::of(file.files[index]));
    }
    is_document = file.document != nullptr;
    scene = Scene{file.scene_options};
    opened = cli::add(scene, std::move(file), arguments.model, cli::part_of(on_progress, cli::reading_share, 1));
    cli::play(opened, arguments.model);
    if (is_document && arguments.model.seconds) {
      scene.advance(*arguments.model.seconds);
    }
  }
  const Camera camera = cli::choose_camera(scene, arguments.camera, picture, opened.camera_for(picture));
  StageOptions light = cli::stage_options(arguments.lights, arguments.draw,
                                          cli::read_environment(arguments.draw, arguments.model.limits));
  light.authored = is_document;
  Stage stage{scene, light};
  for (const Node node : stage.nodes()) {
    if (node.light()) {
      node.set_name("Key light");
    }
  }
  cli::set_sky_and_fog(scene, arguments.draw);
  ViewSettings view = cli::view_settings(arguments.draw, stage, opened.view);
  return {std::move(scene), std::move(opened), std::move(stage), camera,
          std::move(view),  std::move(stamps), is_document};
}

Loading::Loading(cli::ViewArguments arguments, Size picture, std::function<void()> wake)
    : arguments_{std::move(arguments)} {
  std::packaged_task<Loaded()> task{[this, picture, wake] {
    return load(arguments_, picture, [&](double done) {
      if (done >= progress_ + 0.01) {
        progress_ = static_cast<float>(done);
        wake();
      }
      return !cancelled_;
    });
  }};
  result_ = task.get_future();
  thread_ = std::thread{[this, work = std::move(task), notify = std::move(wake)]() mutable {
    work();
    ended_ = true;
    notify();
  }};
}

Loading::~Loading() {
  cancel();
  thread_.join();
}

}  // namespace myriad::viewer
