#pragma once

#include <exception>
#include <myriad/document.hpp>
#include <utility>

// Reading files by URL, in a browser alone. A Web Worker downloads and decodes them while frames go on.
//
// A URL may be relative to the page. `ReadOptions::root` is the URL of a folder, and `on_progress` is called between
// frames.
namespace myriad {

/// A file on its way. Copies share it, and once the last has gone, the work stops. For the page's main thread.
template <class Value>
class Fetch {
 public:
  struct State {
    std::optional<Value> value{};
    std::exception_ptr error{};
    std::function<void()> on_end{};
  };

  /// Nothing ever arrives.
  Fetch() = default;
  explicit Fetch(std::shared_ptr<State> state) : state_{std::move(state)} {}

  /// The first call after the file has arrived gives it, or raises its error. All others give nothing.
  [[nodiscard]] std::optional<Value> take() const {
    if (state_->error) {
      std::rethrow_exception(std::exchange(state_->error, {}));
    }
    return std::exchange(state_->value, {});
  }
  /// Has it call this once there is something to take. Under `AppOptions::on_demand`, give it `Tick::wake`.
  void on_end(std::function<void()> call) const { state_->on_end = std::move(call); }

 private:
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

/// A .gltf or .glb, with the files that it names.
[[nodiscard]] Fetch<ModelData> fetch_model(const std::string& url, const ReadOptions& options = {});
/// The same, or a scene document, for `add_file`.
[[nodiscard]] Fetch<SceneFile> fetch_scene_file(const std::string& url, const OpenOptions& options = {});
[[nodiscard]] Fetch<Image> fetch_image(const std::string& url, const ReadOptions& options = {});
[[nodiscard]] Fetch<Panorama> fetch_panorama(const std::string& url, const ReadOptions& options = {});

}  // namespace myriad
