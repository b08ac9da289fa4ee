#include <myriad/view.hpp>

#include "render/view_state.hpp"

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

}  // namespace myriad
