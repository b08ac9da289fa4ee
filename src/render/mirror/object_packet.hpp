#pragma once

#include "render/mirror/object_rows.hpp"
#include "render/mirror/pose_table.hpp"

namespace myriad::render {

/// Changed objects, packed for changes.wgsl: a header for each chunk, then their values.
class ObjectPacket {
 public:
  /// `earlier` are those before the last fixed step. With `local` ones, a state holds only `pose`: one more than the
  /// index of the slot's carrier, or 0.
  enum class Poses : std::uint8_t { world, earlier, local };
  /// Which slots go into it, and where their poses come from.
  struct Source {
    const detail::SceneState& scene;
    const PoseTable& poses;
    const detail::DirtySet& positions;
    const detail::DirtySet& bases;
    const detail::DirtySet& states;
    Poses kind{};
    bool extras = false;  ///< Custom data and sprites follow the states.
  };

  explicit ObjectPacket(gpu::Context& context);

  /// Uploads changed chunks from `chunk` on, as many as fit a packet, and moves `chunk` past them. Returns how many.
  std::uint32_t upload(const Source& source, std::uint32_t& chunk, Range page_chunks, gpu::Commands& commands);
  [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }

 private:
  struct ChangedChunk {
    std::uint32_t chunk = 0;       ///< In the scene.
    std::uint32_t first_word = 0;  ///< Of its values, after the headers.
  };
  gpu::Buffer buffer_;
  std::vector<ChangedChunk> changed_;
};

[[nodiscard]] inline DVec2 clocks_of(const detail::SceneState& scene) { return {scene.time, scene.real_time}; }
/// A float holds a clock to 0.1 ms for only this long, so sprites are uploaded again as they stand at each epoch.
[[nodiscard]] inline DVec2 epochs_of(const detail::SceneState& scene) {
  constexpr double seconds = 1024;
  return {std::trunc(scene.time / seconds) * seconds, std::trunc(scene.real_time / seconds) * seconds};
}

/// Whether the slot is in use, and was already when `generation` was the scene's last. That counter wraps.
[[nodiscard]] inline bool has_lived_since(const detail::NodeTable& nodes, std::uint32_t slot,
                                          std::uint32_t generation) {
  return nodes.has(slot, detail::flag::alive) &&
         nodes.cores[slot].generation - generation - 1 >= nodes.last_generation - generation;
}

[[nodiscard]] std::uint32_t count_in(const detail::DirtySet& set, std::uint32_t chunk);

}  // namespace myriad::render
