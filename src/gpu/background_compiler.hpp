#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <utility>

namespace myriad::gpu {

/// Lets a device's shaders and pipelines compile on other threads, as many at once as there are cores.
/// wgpu's error scopes belong to no thread, so only code that is known to compile may go there.
class BackgroundCompiler {
 public:
  /// While one lives, compiling goes to the background if it is `wanted`, and the device can.
  class Scope {
   public:
    Scope(BackgroundCompiler& compiler, bool wanted)
        : compiler_{compiler}, before_{std::exchange(compiler.on_, wanted && compiler.available_)} {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { compiler_.on_ = before_; }

   private:
    BackgroundCompiler& compiler_;
    bool before_;
  };

  explicit BackgroundCompiler(bool available) : available_{available} {}

  [[nodiscard]] bool available() const { return available_; }
  [[nodiscard]] bool is_on() const { return on_; }
  [[nodiscard]] bool is_idle() const { return *unfinished_ == 0; }
  /// How many shaders and pipelines it has ever started.
  [[nodiscard]] std::size_t started() const { return started_; }
  void wait() const;
  /// Calls `await_inputs` and then `compile` on a new thread. Returns a function that waits for both; so does the end
  /// of its last copy.
  [[nodiscard]] std::function<void()> start(std::function<void()> await_inputs, std::function<void()> compile);

 private:
  bool available_;
  bool on_ = false;
  std::size_t started_ = 0;
  std::shared_ptr<std::atomic<int>> unfinished_ = std::make_shared<std::atomic<int>>(0);
};

}  // namespace myriad::gpu
