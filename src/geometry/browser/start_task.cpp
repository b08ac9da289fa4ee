// Apart from script.cpp, so that the worker's own module names no script of the page's for bundlers to look for.
#include <emscripten/em_js.h>
#include <emscripten/emscripten.h>

#include <memory>

#include "geometry/browser/script.hpp"

namespace myriad::browser {
namespace {

enum class Ending : std::uint8_t { replied, cancelled, failed };

}  // namespace

// clang-format off
EM_JS(void, myriad_start_task,
      (Task* task, const char* name, const char* url, const char* root, const Part* parts, std::size_t count), {
  const order = {task: UTF8ToString(name), url: UTF8ToString(url), root: UTF8ToString(root),
                 files: Module['files'], parts: myriad_view_parts(parts, count).map((part) => part.slice())};
  const end = (ending, reply) => {
    Module['inbox'] = reply?.reverse();
    _myriad_end_task(task, ending);
    Module['inbox'] = undefined;
  };
  import('./myriad-worker/client.js')
      .then((client) => client.run(order, (done) => _myriad_report_task(task, done)))
      .then((reply) => end(reply ? 0 : 1, reply), (error) => end(2, [new TextEncoder().encode(error.message)]));
});
// clang-format on

extern "C" {

EMSCRIPTEN_KEEPALIVE bool myriad_report_task(Task* task, double done) { return task->on_progress(done); }

EMSCRIPTEN_KEEPALIVE void myriad_end_task(Task* started, Ending ending) {
  const std::unique_ptr<Task> task{started};
  if (ending == Ending::replied) {
    task->on_end({});
  } else if (ending == Ending::failed) {
    task->on_end(Error{ErrorCode::io, receive_array<std::string>()});
  } else {
    task->on_end(Error{ErrorCode::cancelled, "cancelled"});
  }
}
}

void start_task(Task task, std::span<const Part> parts) {
  Task* const started = std::make_unique<Task>(std::move(task)).release();  // until it ends
  myriad_start_task(started, started->name, started->url.c_str(), started->root.c_str(), parts.data(), parts.size());
}

}  // namespace myriad::browser
