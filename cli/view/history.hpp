#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace myriad::viewer {

/// Edits that can be undone, and which of them were saved.
class History {
 public:
  struct Edit {
    std::string name;
    std::function<void()> undo;
    std::function<void()> redo;
    std::function<void()> forget{};  ///< Runs if it was undone, and can no longer be redone.
  };

  /// Notes an edit that has been made. Until `close`, more of the same name join it, so that a drag is one edit.
  void record(Edit edit);
  void close() { open_ = false; }
  /// They do nothing if there is nothing to do.
  void undo();
  void redo();
  /// Null if there is none.
  [[nodiscard]] const std::string* undo_name() const { return done_ > 0 ? &steps_[done_ - 1].edit.name : nullptr; }
  [[nodiscard]] const std::string* redo_name() const {
    return done_ < steps_.size() ? &steps_[done_].edit.name : nullptr;
  }

  /// Equal whenever the scene is the same, as after undoing an edit.
  [[nodiscard]] std::uint64_t state() const { return done_ > 0 ? steps_[done_ - 1].state : 0; }
  [[nodiscard]] bool modified() const { return state() != saved_; }
  void mark_saved();

 private:
  struct Step {
    Edit edit;
    std::uint64_t state;
  };
  std::vector<Step> steps_;
  std::size_t done_ = 0;
  std::uint64_t last_state_ = 0;
  std::uint64_t saved_ = 0;
  bool open_ = false;
};

}  // namespace myriad::viewer
