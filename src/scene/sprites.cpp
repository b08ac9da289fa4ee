#include "scene/sprites.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/fail.hpp"
#include "scene/parts.hpp"

namespace myriad {

using namespace detail;

namespace {

/// A float on the GPU counts cells exactly up to here.
constexpr std::uint64_t most_cells = 1 << 24;

void check_run(const SpriteSheet& run, std::string_view what) {
  const std::uint64_t cells = std::uint64_t{run.columns} * run.rows;
  if (cells == 0 || cells > most_cells) {
    fail(ErrorCode::invalid_argument, "a sheet needs from 1 to {} cells, and this is {}x{}", most_cells, run.columns,
         run.rows);
  }
  if (std::uint64_t{run.first_frame} + std::max(run.frame_count, 1U) > cells) {
    fail(ErrorCode::invalid_argument, "{} runs {} cells from cell {}, which leaves a sheet of {}x{}", what,
         std::max(run.frame_count, 1U), run.first_frame, run.columns, run.rows);
  }
  if (run.frame_rate < 0 || !std::isfinite(run.frame_rate + run.scroll.x + run.scroll.y)) {
    fail(ErrorCode::invalid_argument, "{} needs a finite scroll, and a finite frame_rate of 0 or more", what);
  }
}

SpriteSheet run_of(const SpriteClips& sheet, const SpriteClip& clip) {
  return {sheet.columns, sheet.rows, clip.first_frame, clip.frame_count, clip.frame_rate};
}

const Sprite* sprite_of(const Node& node) {
  const auto [scene, slot] = locate(node);
  return scene.sprites.find(scene.nodes.sprites[slot]);
}

const Sprite& clips_of(const Node& node) {
  const Sprite* sprite = sprite_of(node);
  if (sprite == nullptr || !sprite->clips) {
    fail(ErrorCode::invalid_argument, "the node \"{}\" (id {}) has no sprite clips", node.name(), node.id());
  }
  return *sprite;
}

/// Removing the kind that the node does not have changes nothing.
void replace(const Node& node, bool of_clips, const std::optional<Sprite>& wanted) {
  const auto [scene, slot] = locate(node);
  const Sprite* present = sprite_of(node);
  if (present != nullptr && static_cast<bool>(present->clips) != of_clips) {
    if (wanted) {
      fail(ErrorCode::invalid_argument, "the node \"{}\" (id {}) cannot have both a sprite sheet and sprite clips",
           node.name(), node.id());
    }
    return;
  }
  if (present != nullptr) {
    scene.sprite_tally.count(*present, -1);
    scene.sprites.remove(scene.nodes.sprites[slot]);
  }
  if (wanted) {
    scene.sprite_tally.count(*wanted, 1);
  }
  scene.nodes.sprites.set(slot, wanted ? scene.sprites.add(*wanted).index : none);
  restate_node(scene, slot);
}

/// How many cells the sprite has moved on, without looping.
double cells_passed(const Node& node, const Sprite& sprite) {
  const SceneState& scene = locate(node).scene;
  constexpr double exact = 1e15;   // past this, doubles skip whole cells
  constexpr double margin = 1e-4;  // as on the GPU: a cell's exact start must not round into the cell before
  const double seconds = sprite.clips ? scene.time - sprite.started : scene.real_time;
  return std::floor(std::clamp((seconds * sprite.run.frame_rate) + margin, -exact, exact));
}

}  // namespace

void SpriteTally::count(const Sprite& sprite, int change) {
  if ((sprite.run.frame_rate == 0 || sprite.frames() == 1) && sprite.run.scroll == Vec2{0}) {
    return;
  }
  if (sprite.loops()) {
    (sprite.clips ? looping_clips : moving_sheets) += change;
  } else {
    clips_end = std::max(clips_end, sprite.started + (sprite.frames() / double{sprite.run.frame_rate}));
  }
}

std::optional<SpriteSheet> Node::sprite_sheet() const {
  const Sprite* sprite = sprite_of(*this);
  return sprite != nullptr && !sprite->clips ? std::optional{sprite->run} : std::nullopt;
}

void Node::set_sprite_sheet(const std::optional<SpriteSheet>& sheet) const {
  if (sheet) {
    check_run(*sheet, "the sprite sheet");
  }
  replace(*this, false, sheet ? std::optional{Sprite{*sheet}} : std::nullopt);
}

std::optional<SpriteClips> Node::sprite_clips() const {
  const Sprite* sprite = sprite_of(*this);
  return sprite != nullptr && sprite->clips ? std::optional{*sprite->clips} : std::nullopt;
}

void Node::set_sprite_clips(std::optional<SpriteClips> sheet) const {
  if (!sheet) {
    replace(*this, true, {});
    return;
  }
  if (sheet->clips.empty()) {
    fail(ErrorCode::invalid_argument, "sprite clips need at least one clip");
  }
  std::set<std::string_view> names;
  for (const SpriteClip& clip : sheet->clips) {
    check_run(run_of(*sheet, clip), "sprite clip \"" + clip.name + '"');
    if (!names.insert(clip.name).second) {
      fail(ErrorCode::invalid_argument, "two sprite clips are named \"{}\"", clip.name);
    }
  }
  const SpriteSheet first = run_of(*sheet, sheet->clips.front());
  replace(*this, true,
          Sprite{first, std::make_shared<const SpriteClips>(*std::move(sheet)), 0, locate(*this).scene.time});
}

void Node::play_sprite(std::string_view name) const {
  const Sprite& sprite = clips_of(*this);
  const std::vector<SpriteClip>& clips = sprite.clips->clips;
  const auto found = std::ranges::find(clips, name, &SpriteClip::name);
  if (found == clips.end()) {
    std::string names;
    for (const SpriteClip& clip : clips) {
      names += (names.empty() ? "" : ", ") + clip.name;
    }
    fail(ErrorCode::invalid_argument, "no sprite clip is named \"{}\" (there are: {})", name, names);
  }
  if (const auto index = static_cast<std::uint32_t>(found - clips.begin()); index != sprite.clip) {
    replace(*this, true, Sprite{run_of(*sprite.clips, *found), sprite.clips, index, locate(*this).scene.time});
  }
}

std::string Node::sprite_clip() const {
  const Sprite& sprite = clips_of(*this);
  return sprite.clips->clips[sprite.clip].name;
}

bool Node::sprite_finished() const {
  const Sprite& sprite = clips_of(*this);
  return !sprite.loops() && cells_passed(*this, sprite) >= sprite.frames();
}

std::uint32_t Node::sprite_frame() const {
  const Sprite* sprite = sprite_of(*this);
  if (sprite == nullptr) {
    return 0;
  }
  const double passed = cells_passed(*this, *sprite);
  const double frames = sprite->frames();
  return sprite->run.first_frame + static_cast<std::uint32_t>(sprite->loops()
                                                                  ? passed - (std::floor(passed / frames) * frames)
                                                                  : std::clamp(passed, 0.0, frames - 1));
}

}  // namespace myriad
