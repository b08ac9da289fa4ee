// What worker.js can run. Each takes a message from the page, and replies with one.
#include <emscripten/emscripten.h>

#include "formats/browser/reading.hpp"
#include "geometry/browser/worker_message.hpp"
#include "geometry/level_builder.hpp"

using namespace myriad;

namespace {

template <class Request, class Work>
void answer(const Work& work) {
  try {
    const auto reply = work(browser::ReceivedMessage{}.take<Request>());
    browser::call_host("reply", browser::WorkerMessage{reply}.parts());
  } catch (const browser::Waiting&) {
    return;  // it runs again
  }
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE void read_file() { answer<browser::ReadRequest>(browser::read); }

EMSCRIPTEN_KEEPALIVE void build_levels() {
  answer<std::vector<MeshData>>([](const std::vector<MeshData>& meshes) {
    const std::atomic<bool> cancelled = false;  // the page ends the worker instead
    std::vector<MeshLevels> levels;
    levels.reserve(meshes.size());
    for (const MeshData& mesh : meshes) {
      levels.push_back(geometry::build_levels(mesh, *serial_jobs(), cancelled));
    }
    return levels;
  });
}
}
