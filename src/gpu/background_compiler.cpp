#include "gpu/background_compiler.hpp"

#include <algorithm>
#include <future>
#include <semaphore>

namespace myriad::gpu {

void BackgroundCompiler::wait() const {
  for (int left = *unfinished_; left != 0; left = *unfinished_) {
    unfinished_->wait(left);
  }
}

std::function<void()> BackgroundCompiler::start(std::function<void()> await_inputs, std::function<void()> compile) {
  static std::counting_semaphore<> free_cores{std::max(1U, std::thread::hardware_concurrency())};
  const auto job = [first = std::move(await_inputs), then = std::move(compile), unfinished = unfinished_] {
    first();
    free_cores.acquire();
    then();
    free_cores.release();
    --*unfinished;
    unfinished->notify_all();
  };
  const std::shared_future<void> done = std::async(std::launch::async, job);
  ++*unfinished_;  // only now, as starting a thread can fail
  ++started_;
  return [done] { done.get(); };
}

}  // namespace myriad::gpu
