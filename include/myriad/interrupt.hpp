#pragma once

#include <functional>

namespace myriad {

/// Lets a program stop long drawing calls, as on Ctrl-C. While it exists, calls on this thread ask `should_stop` now
/// and then: while they wait for detail levels, and between views that are drawn one at a time. If it returns true, the
/// call raises ErrorCode::cancelled, and the scene and the renderer stay usable. It must not use either.
/// Work on files stops through `OnProgress`. Of nested scopes, the innermost counts.
class InterruptScope {
 public:
  explicit InterruptScope(std::function<bool()> should_stop);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

  /// Whether this thread has one.
  [[nodiscard]] static bool active();
  /// For long work of your own: raises the error if this thread's scope asks to stop.
  static void check();

 private:
  std::function<bool()> should_stop_;
  const InterruptScope* outer_;
};

}  // namespace myriad
