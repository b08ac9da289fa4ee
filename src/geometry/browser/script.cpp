#include "geometry/browser/script.hpp"

#include <emscripten/em_js.h>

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
// clang-format on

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

}  // namespace myriad::browser
