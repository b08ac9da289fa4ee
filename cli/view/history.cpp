#include "view/history.hpp"

namespace myriad::viewer {

void History::record(Edit edit) {
  for (; steps_.size() > done_; steps_.pop_back()) {
    if (steps_.back().edit.forget) {
      steps_.back().edit.forget();
    }
  }
  if (open_ && steps_.back().edit.name == edit.name) {
    steps_.back().edit.redo = std::move(edit.redo);
    steps_.back().state = ++last_state_;
  } else {
    steps_.push_back({std::move(edit), ++last_state_});
    ++done_;
  }
  open_ = true;
}

void History::undo() {
  close();
  if (done_ > 0) {
    steps_[--done_].edit.undo();
  }
}

void History::redo() {
  close();
  if (done_ < steps_.size()) {
    steps_[done_++].edit.redo();
  }
}

void History::mark_saved() {
  close();
  saved_ = state();
}

}  // namespace myriad::viewer
