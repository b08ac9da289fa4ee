#pragma once

#include <atomic>

// Whether the program has ever brought a feature into a scene. The frame's code for it runs only then. If the call that
// sets a flag is not linked, link-time optimisation sees that it stays false, and leaves that code out of the download.
namespace myriad::in_use {

class Flag {
 public:
  void set() { value_.store(true, std::memory_order_relaxed); }
  explicit operator bool() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<bool> value_ = false;
};

inline constinit Flag environments;
inline constinit Flag motions;
inline constinit Flag particles;
inline constinit Flag rigs;

}  // namespace myriad::in_use
