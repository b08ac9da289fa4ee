#pragma once

#include <cstdio>

// What the program needs of the operating system.
namespace myriad::cli {

/// Becomes the program myriad-view that lies beside this one. `words` starts with "view", and ends with a null.
[[noreturn]] void start_viewer(char** words);

[[nodiscard]] bool is_terminal(std::FILE* stream);

[[nodiscard]] double peak_memory_mb();

/// While one of these exists, Ctrl-C and SIGTERM are delayed. They end the program when the last one is destroyed,
/// or at the second signal. So no file is left half written. Any thread may make one.
class DeferredInterrupt {
 public:
  DeferredInterrupt();
  DeferredInterrupt(const DeferredInterrupt&) = delete;
  DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;
  ~DeferredInterrupt();

  /// Whether a signal is waiting. Any thread may ask.
  [[nodiscard]] static bool requested();
};

}  // namespace myriad::cli
