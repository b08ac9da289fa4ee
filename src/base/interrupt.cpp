#include <myriad/interrupt.hpp>
#include <utility>

#include "base/fail.hpp"

namespace myriad {
namespace {

thread_local const InterruptScope* innermost = nullptr;

}  // namespace

InterruptScope::InterruptScope(std::function<bool()> should_stop)
    : should_stop_{std::move(should_stop)}, outer_{std::exchange(innermost, this)} {}

InterruptScope::~InterruptScope() { innermost = outer_; }

bool InterruptScope::active() { return innermost != nullptr && innermost->should_stop_; }

void InterruptScope::check() {
  if (active() && innermost->should_stop_()) {
    fail(ErrorCode::cancelled, "cancelled");
  }
}

}  // namespace myriad
