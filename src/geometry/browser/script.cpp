#include "geometry/browser/script.hpp"

#include <emscripten/em_js.h>
#include <emscripten/emscripten.h>

#include <memory>

namespace myriad::browser {
namespace {

static_assert(sizeof(Part) == 2 * sizeof(std::uint32_t), "the script reads a part as an address and a size");

enum class Answer : std::uint8_t { given, awaited, failed };

}  // namespace

// clang-format off
EM_JS_DEPS(myriad_script, "$UTF8ToString");

EM_JS(void, myriad_view_parts, (const Part* parts, std::size_t count), {
  return Array.from({length: count}, (_, index) => {
    const at = (parts >> 2) + 2 * index;
    return HEAPU8.subarray(HEAPU32[at], HEAPU32[at] + HEAPU32[at + 1]);
  });
});

EM_JS(bool, myriad_has_host, (), { return !!Module['host']; });

EM_JS(std::size_t, myriad_next_part_size, (), { return Module['inbox'].at(-1).length; });

EM_JS(void, myriad_receive_part, (void* destination), { HEAPU8.set(Module['inbox'].pop(), destination); });

EM_JS(Answer, myriad_call_host, (const char* name, const Part* parts, std::size_t count), {
  try {
    if (!Module['host']) throw new Error('a browser decodes in the background: use fetch_model or fetch_image');
    const answer = Module['host'][UTF8ToString(name)](myriad_view_parts(parts, count));
    if (answer?.length) Module['inbox'] = answer.toReversed();
    return answer ? 0 : 1;
  } catch (error) {
    Module['inbox'] = [new TextEncoder().encode(error.message)];
    return 2;
  }
});

EM_JS(void, myriad_start_task,
      (Task* task, const char* name, const char* url, const char* root, const Part* parts, std::size_t count), {
  const order = {task: UTF8ToString(name), url: UTF8ToString(url), root: UTF8ToString(root),
                 files: Module['files'], parts: myriad_view_parts(parts, count).map((part) => part.slice())};
  const end = (answer, reply) => {
    Module['inbox'] = reply?.reverse();
    _myriad_end_task(task, answer);
    Module['inbox'] = undefined;
  };
  import('./myriad-worker/client.js')
      .then((client) => client.run(order, (done) => _myriad_report_task(task, done)))
      .then((reply) => end(reply ? 0 : 1, reply), (error) => end(2, [new TextEncoder().encode(error.message)]));
});
// clang-format on

extern "C" {

EMSCRIPTEN_KEEPALIVE bool myriad_report_task(Task* task, double done) { return task->on_progress(done); }

EMSCRIPTEN_KEEPALIVE void myriad_end_task(Task* started, Answer answer) {
  const std::unique_ptr<Task> task{started};
  if (answer == Answer::given) {
    task->on_end({});
  } else if (answer == Answer::failed) {
    task->on_end(Error{ErrorCode::io, receive_array<std::string>()});
  } else {
    task->on_end(Error{ErrorCode::cancelled, "cancelled"});
  }
}
}

bool in_worker() { return myriad_has_host(); }

std::size_t next_part_size() { return myriad_next_part_size(); }

void receive_part(void* destination) { myriad_receive_part(destination); }

bool try_host(const char* function, std::span<const Part> parts, ErrorCode code) {
  const Answer answer = myriad_call_host(function, parts.data(), parts.size());
  if (answer == Answer::failed) {
    throw Error{code, receive_array<std::string>()};
  }
  return answer == Answer::given;
}

void call_host(const char* function, std::span<const Part> parts, ErrorCode code) {
  if (!try_host(function, parts, code)) {
    throw Waiting{};
  }
}

void start_task(Task task, std::span<const Part> parts) {
  Task* const started = std::make_unique<Task>(std::move(task)).release();  // until it ends
  myriad_start_task(started, started->name, started->url.c_str(), started->root.c_str(), parts.data(), parts.size());
}

}  // namespace myriad::browser
