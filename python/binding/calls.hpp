#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <exception>
#include <memory>
#include <myriad/error.hpp>
#include <myriad/interrupt.hpp>
#include <optional>
#include <span>
#include <string>

// How calls cross between Python and the library. One thread at a time may use a scene or a device. The GIL sees to
// that in short calls. A long one releases the GIL and takes the turn, for which all other calls then wait.
namespace myriad::python {

namespace nb = nanobind;
using Given = nb::handle;

/// Calls Python. A daemon thread that the interpreter ends meanwhile sleeps here for good, as C++ cannot unwind then.
nb::object invoke(Given function, std::initializer_list<Given> arguments);

/// A name in one of the package's Python modules, looked up on first use.
class Helper {
 public:
  constexpr Helper(const char* module, const char* name) : module_{module}, name_{name} {}

  [[nodiscard]] Given get() const;
  template <class... Arguments>
  nb::object operator()(const Arguments&... arguments) const {  // NOLINT(modernize-use-nodiscard)
    return invoke(get(), {nb::cast(arguments)...});
  }

 private:
  const char* module_;
  const char* name_;
  mutable PyObject* found_ = nullptr;
};

void warn(std::span<const std::string> warnings);

/// Returns once no long call is under way, and raises an error from within one. Run no Python between this and the use
/// of a scene, as another thread could then start one.
void wait_for_turn();
/// The same after a callback, whose caller goes on using the scene whatever happens.
void resume_turn();
/// Raises an error in the child of a fork whose parent had started a driver.
void check_gpu();
void note_gpu_use();
[[nodiscard]] bool is_exiting();

/// Runs without the GIL for as long as it lives.
class Released {
 public:
  enum class Turn : std::uint8_t { taken, not_needed };
  explicit Released(Turn turn);
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;
  ~Released();

  /// The innermost of this thread, unless Python has called back into the library since.
  [[nodiscard]] static Released* current();
  /// Runs signal handlers now and then. True if one raised an error, or the interpreter is exiting.
  [[nodiscard]] bool should_stop();

  std::exception_ptr interruption;  ///< What Python raised meanwhile, which the library knows only as "cancelled".

 private:
  friend class Reentry;
  bool has_turn_;
  Released* outer_;
  PyThreadState* state_;
  std::chrono::steady_clock::time_point last_check_ = std::chrono::steady_clock::now();
};

/// Takes the GIL back for a callback, if this thread has released it.
class Reentry {
 public:
  /// With `yields_turn`, the callback and other threads may use scenes.
  explicit Reentry(bool yields_turn = false);
  Reentry(const Reentry&) = delete;
  Reentry& operator=(const Reentry&) = delete;
  ~Reentry();

  /// From a handler of a Python error: ends the library's call, which then raises that error in Python.
  [[noreturn]] void fail() const;

 private:
  Released* call_;
  bool yields_turn_;
};

template <class Call>
auto run_short(const Call& call) {
  wait_for_turn();
  return call();
}

template <class Call>
auto run_released(Released::Turn turn, const Call& call) {
  Released released{turn};
  const InterruptScope signals{[&] { return released.should_stop(); }};
  const auto raise_interruption = [&] {
    if (released.interruption) {
      std::rethrow_exception(released.interruption);
    }
  };
  try {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      raise_interruption();
    } else {
      auto result = call();
      raise_interruption();
      return result;
    }
  } catch (const Error&) {
    raise_interruption();
    throw;
  }
}

template <class Call>
auto run_long(const Call& call) {
  return run_released(Released::Turn::taken, call);
}

/// For a call that uses no scene and no device.
template <class Call>
auto run_parallel(const Call& call) {
  return run_released(Released::Turn::not_needed, call);
}

/// Whether a scene or what draws one can be destroyed now.
[[nodiscard]] bool may_destroy(bool uses_gpu);
/// When the long call that is under way has ended; in the child of a fork, never.
void destroy_later(std::shared_ptr<void> object);

/// Registers what must happen at exit and after a fork.
void watch_process();

}  // namespace myriad::python
