#pragma once

#include <future>
#include <myriad/document.hpp>
#include <myriad/staging.hpp>

#include "commands.hpp"
#include "view/file_watch.hpp"

namespace myriad::viewer {

/// A scene of its own with a file in it, lit and framed as `myriad render` would.
struct Loaded {
  Scene scene;
  Opened opened;
  Stage stage;
  Camera camera;
  ViewSettings view;
  std::vector<FileStamp> stamps;
  bool is_document = false;
};

/// With no file, an empty scene. Any thread may call it.
[[nodiscard]] Loaded load(const cli::ViewArguments& arguments, Size picture, const OnProgress& on_progress = {});

/// `load`, on a thread of its own. Destroying it cancels the load, and waits for that.
class Loading {
 public:
  /// `wake` is called on that thread as the load goes on, and when it ends.
  Loading(cli::ViewArguments arguments, Size picture, std::function<void()> wake);
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading();

  [[nodiscard]] const cli::ViewArguments& arguments() const { return arguments_; }
  [[nodiscard]] float progress() const { return progress_; }
  [[nodiscard]] bool ended() const { return ended_; }
  void cancel() { cancelled_ = true; }
  /// Once it has ended. Raises the load's error.
  [[nodiscard]] Loaded take() { return result_.get(); }

 private:
  cli::ViewArguments arguments_;
  std::atomic<float> progress_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> ended_ = false;
  std::future<Loaded> result_;
  std::thread thread_;
};

}  // namespace myriad::viewer
