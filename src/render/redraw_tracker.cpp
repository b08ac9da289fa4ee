#include "render/redraw_tracker.hpp"

#include "render/shader_clock.hpp"

namespace myriad::render {

RedrawTracker::Inputs::Inputs(const SceneMirror& mirror, const Camera& camera, const ViewSettings& view)
    : scene{mirror.moment()},
      world_from_view{camera.world_from_view()},
      lens{camera.lens},
      world{camera.seen_world()},
      settings{view} {
  if (std::ranges::any_of(view.effects.passes, [](const EffectPass& pass) { return reads_clock(pass.wgsl); })) {
    scene.clocks.time = globals_of(mirror.globals.id).time;
  }
}

Repeat RedrawTracker::note(const SceneMirror& mirror, const Camera& camera, const ViewSettings& settings) {
  Inputs inputs{mirror, camera, settings};
  const bool same = drawn_ == inputs;
  drawn_ = std::move(inputs);
  const std::optional<std::uint64_t> textures_before = std::exchange(textures_drawn_, mirror.textures_drawn);
  if (!same || (textures_before && textures_before != textures_drawn_)) {
    return Repeat::no;
  }
  return textures_before ? Repeat::exact : Repeat::likely;
}

bool RedrawTracker::needs_frame(const SceneMirror& mirror, const Camera& camera, const ViewSettings& settings) const {
  // Level requests count frames.
  return mirror.is_behind() || drawn_ != Inputs{mirror, camera, settings} ||
         (textures_drawn_ && textures_drawn_ != mirror.textures_drawn) ||
         (settings.levels && mirror.level_requests.any_waiting());
}

}  // namespace myriad::render
