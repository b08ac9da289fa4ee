#pragma once

#include <myriad/math.hpp>
#include <string>
#include <vector>

// An object's first UV set can show one cell of its textures at a time. Cells count from 0 at the top left, row by row.
// Plain values, for any thread.
namespace myriad {

/// A run of cells that loops on `Scene::real_time`, so it goes on through a pause. The GPU plays it.
struct SpriteSheet {
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
  std::uint32_t first_frame = 0;
  std::uint32_t frame_count = 0;  ///< 0 is to the end of the sheet.
  float frame_rate = 0;           ///< Frames a second. 0 holds the first.
  Vec2 scroll{0};                 ///< UV units a second.
  bool operator==(const SpriteSheet&) const = default;
};

struct SpriteClip {
  std::string name{};
  std::uint32_t first_frame = 0;
  std::uint32_t frame_count = 1;
  float frame_rate = 12;
  bool loop = true;  ///< If not, it holds its last cell.
  bool operator==(const SpriteClip&) const = default;
};

/// Named runs of cells, played on `Scene::time`. The first plays until another is asked for.
struct SpriteClips {
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
  std::vector<SpriteClip> clips{};
  bool operator==(const SpriteClips&) const = default;
};

}  // namespace myriad
