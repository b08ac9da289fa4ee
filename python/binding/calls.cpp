#include "calls.hpp"

#include <nanobind/stl/string.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>
#include <vector>

namespace myriad::python {
namespace {

using namespace std::chrono_literals;

constexpr auto between_signal_checks = 30ms;
constexpr auto between_looks = 100us;

/// The GIL guards what is not atomic. There is no mutex, which a fork could leave locked.
struct Process {
  std::atomic<std::thread::id> owner{};  ///< Of the turn.
  std::atomic<std::thread::id> exiting{};
  std::atomic<int> released = 0;  ///< Calls under way without the GIL.
  int waiting = 0;                ///< Threads that want the turn.
  std::vector<std::shared_ptr<void>>* orphans = nullptr;
  bool used_gpu = false;
  bool inherited_gpu = false;
  bool inherited_call = false;
};
Process process;
thread_local Released* innermost = nullptr;
thread_local int own_released = 0;

std::thread::id no_thread() { return {}; }

bool another_thread_exits() { return is_exiting() && process.exiting != std::this_thread::get_id(); }

[[noreturn]] void sleep_for_good() {
  if (process.owner == std::this_thread::get_id()) {
    process.owner = no_thread();
  }
  process.released -= std::exchange(own_released, 0);
  for (;;) {
    std::this_thread::sleep_for(1h);
  }
}

/// A finalising interpreter ends a thread that asks for the GIL by unwinding its stack, which this stops.
struct ThreadExitTrap {
  bool passed = false;
  ~ThreadExitTrap() {
    if (!passed) {
      sleep_for_good();
    }
  }
};

void take_gil(PyThreadState* state) {
  if (another_thread_exits()) {
    sleep_for_good();
  }
  ThreadExitTrap trap;
  PyEval_RestoreThread(state);
  trap.passed = true;
}

template <class Condition>
void wait_until(const Condition& condition, bool may_raise) {
  while (!condition()) {
    PyThreadState* state = PyEval_SaveThread();
    const auto next_check = std::chrono::steady_clock::now() + between_signal_checks;
    std::this_thread::sleep_for(between_looks);
    while (process.owner != no_thread() && std::chrono::steady_clock::now() < next_check) {
      std::this_thread::sleep_for(between_looks);
    }
    take_gil(state);
    if (may_raise && PyErr_CheckSignals() != 0) {
      throw nb::python_error{};
    }
  }
}

void queue_for_turn(bool may_raise) {
  struct Place {
    Place() { ++process.waiting; }
    ~Place() { --process.waiting; }
  } const place;
  wait_until([] { return process.owner == no_thread(); }, may_raise);
}

/// Threads that wait go first, or a loop of long calls would starve them.
void take_turn(bool may_raise) {
  if (process.waiting > 0) {
    wait_until([] { return process.waiting == 0 || process.owner != no_thread(); }, may_raise);
  }
  queue_for_turn(may_raise);
  process.owner = std::this_thread::get_id();
}

void end_turn() {
  process.owner = no_thread();
  if (!process.inherited_gpu && !process.inherited_call) {
    delete std::exchange(process.orphans, nullptr);
  }
}

void finish_calls() {
  process.exiting = std::this_thread::get_id();
  wait_until([] { return process.released == own_released; }, false);
}

void forget_other_threads() {
  const bool is_ours = process.owner == no_thread() || process.owner == std::this_thread::get_id();
  process.inherited_call = process.inherited_call || process.released > own_released;
  process.inherited_gpu = process.used_gpu;
#ifdef __GLIBC__
  // A driver's own exit handler would wait for its threads, which only the parent has. This one runs first.
  const auto leave = [](int status, void* /*unused*/) {
    std::fflush(nullptr);
    std::_Exit(status);
  };
  if (process.inherited_gpu || process.inherited_call) {
    on_exit(leave, nullptr);
  }
#endif
  process.released = own_released;
  process.waiting = 0;
  if (!is_ours) {
    process.owner = no_thread();
  }
}

void check_fork() {
  if (process.inherited_call) [[unlikely]] {
    throw Error{ErrorCode::unsupported,
                "this process was forked while another thread was inside Myriad; start processes with "
                "multiprocessing.get_context(\"spawn\") or \"forkserver\""};
  }
}

}  // namespace

nb::object invoke(Given function, std::initializer_list<Given> arguments) {
  const nb::object all = nb::steal(PyTuple_New(std::ssize(arguments)));
  for (Py_ssize_t index = 0; const Given argument : arguments) {
    PyTuple_SetItem(all.ptr(), index++, argument.inc_ref().ptr());
  }
  ThreadExitTrap trap;
  PyObject* result = PyObject_CallObject(function.ptr(), all.ptr());
  trap.passed = true;
  if (result == nullptr) {
    throw nb::python_error{};
  }
  return nb::steal(result);
}

Given Helper::get() const {
  if (found_ == nullptr) {
    found_ = nb::object{nb::module_::import_(module_).attr(name_)}.release().ptr();
  }
  return found_;
}

void warn(std::span<const std::string> warnings) {
  static constinit Helper warn_once{"myriad.errors", "warn"};
  for (const std::string& text : warnings) {
    warn_once(nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace")));
  }
}

void wait_for_turn() {
  check_fork();
  if (const std::thread::id owner = process.owner; owner != no_thread()) [[unlikely]] {
    if (owner == std::this_thread::get_id()) {
      throw Error{ErrorCode::invalid_argument,
                  "Myriad cannot be used from this callback or signal handler, as the call that it interrupts has not "
                  "ended"};
    }
    queue_for_turn(true);
  }
}

void resume_turn() {
  if (const std::thread::id owner = process.owner; owner != no_thread() && owner != std::this_thread::get_id()) {
    queue_for_turn(false);
  }
}

void check_gpu() {
  if (process.inherited_gpu) [[unlikely]] {
    throw Error{ErrorCode::unsupported,
                "a GPU driver does not survive a fork, and this process was forked after its parent had started one; "
                "start processes with multiprocessing.get_context(\"spawn\") or \"forkserver\", or fork before the "
                "first picture"};
  }
}

void note_gpu_use() {
  check_gpu();
  process.used_gpu = true;
}

bool is_exiting() { return process.exiting != no_thread(); }

Released::Released(Turn turn) : has_turn_{turn == Turn::taken}, outer_{innermost} {
  check_fork();
  if (has_turn_) {
    if (process.owner == std::this_thread::get_id()) {
      wait_for_turn();  // which raises the error
    }
    take_turn(true);
  }
  innermost = this;
  ++process.released;
  ++own_released;
  state_ = PyEval_SaveThread();
  if (another_thread_exits()) {
    sleep_for_good();
  }
}

Released::~Released() {
  take_gil(state_);
  innermost = outer_;
  --process.released;
  --own_released;
  if (has_turn_) {
    end_turn();
  }
}

Released* Released::current() { return innermost; }

bool Released::should_stop() {
  const auto now = std::chrono::steady_clock::now();
  if (!interruption && !another_thread_exits() && now - last_check_ > between_signal_checks) {
    last_check_ = now;
    const Reentry reentry;
    if (PyErr_CheckSignals() != 0) {
      interruption = std::make_exception_ptr(nb::python_error{});
    }
  }
  return interruption || another_thread_exits();
}

Reentry::Reentry(bool yields_turn) : call_{innermost}, yields_turn_{yields_turn} {
  if (call_ != nullptr && another_thread_exits()) {
    throw Error{ErrorCode::cancelled, "the interpreter is exiting"};
  }
  if (call_ != nullptr) {
    take_gil(call_->state_);
    innermost = nullptr;
    if (yields_turn_) {
      end_turn();
    }
  }
}

Reentry::~Reentry() {
  if (call_ == nullptr) {
    resume_turn();
    return;
  }
  if (yields_turn_) {
    take_turn(false);
  }
  innermost = call_;
  call_->state_ = PyEval_SaveThread();
}

void Reentry::fail() const {
  if (call_ == nullptr) {
    throw;
  }
  if (!call_->interruption) {
    call_->interruption = std::current_exception();
  }
  throw Error{ErrorCode::cancelled, "cancelled"};
}

bool may_destroy(bool uses_gpu) {
  return process.owner == no_thread() && !process.inherited_call && !(uses_gpu && process.inherited_gpu);
}

void destroy_later(std::shared_ptr<void> object) {
  if (process.orphans == nullptr) {
    process.orphans = new std::vector<std::shared_ptr<void>>;
  }
  process.orphans->push_back(std::move(object));
}

void watch_process() {
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(finish_calls));
  if (const nb::module_ os = nb::module_::import_("os"); nb::hasattr(os, "register_at_fork")) {
    os.attr("register_at_fork")(nb::arg("after_in_child") = nb::cpp_function(forget_other_threads));
  }
}

}  // namespace myriad::python
