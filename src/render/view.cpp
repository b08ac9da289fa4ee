#include <myriad/view.hpp>

#include "render/view_state.hpp"
#include "scene/visibility_rules.hpp"

namespace myriad {

View::View(ViewSettings initial) : settings{std::move(initial)}, state_{std::make_shared<render::ViewState>()} {}
View::View(View&& other) noexcept = default;
View& View::operator=(View&& other) noexcept = default;
View::~View() = default;

std::optional<FrameStats> View::stats() const {
  return state_ && state_->report ? std::optional{state_->report->stats()} : std::nullopt;
}

ObjectStatus View::status(Node node) const {
  return state_ && state_->report ? state_->report->status(node) : ObjectStatus{};
}

RayOptions ray_options(const ViewSettings& settings, const Camera& camera) {
  return {.filter = {.layers = settings.layers, .world = camera.seen_world()},
          .min_opacity = detail::least_visible_opacity,
          .sections = settings.sections,
          .section_caps = settings.section_caps,
          .camera = camera};
}

}  // namespace myriad
