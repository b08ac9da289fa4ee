#pragma once

#include <cstddef>
#include <functional>
#include <myriad/error.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

// The one crossing between C++ and the scripts in web/worker/. Only arrays of bytes cross it, here called parts.
namespace myriad::browser {

using Part = std::span<const std::byte>;

template <class Value>
[[nodiscard]] Part part_of(const Value* values, std::size_t count) {
  return std::as_bytes(std::span{values, count});
}

// What a script last sent is received part by part, in order.
[[nodiscard]] std::size_t next_part_size();
void receive_part(void* destination);

/// Receives a part into a new vector or string.
template <class Array>
[[nodiscard]] Array receive_array() {
  Array values(next_part_size() / sizeof(typename Array::value_type), {});
  receive_part(values.data());
  return values;
}

[[nodiscard]] bool in_worker();

/// In the worker: calls a function of web/worker/host.js, which may write into the parts and send others back. Raises
/// what that throws as an Error with this code. Returns false if the answer must be waited for: the task's result is
/// then dropped, and the task runs again once the answer is there.
[[nodiscard]] bool try_host(const char* function, std::span<const Part> parts, ErrorCode code);
/// No std::exception, so that no reader takes it for a fault of the file.
struct Waiting {};
/// The same, but it raises Waiting in place of returning false.
void call_host(const char* function, std::span<const Part> parts, ErrorCode code = ErrorCode::limit);

/// A run of one of the functions that web/worker/tasks.cpp exports.
struct Task {
  const char* name = "";
  std::string url{};   ///< Of the file that it may read, with those around it.
  std::string root{};  ///< As `FetchOptions::root`.
  /// Called some times a second, with how much is done. Return false to end it with ErrorCode::cancelled.
  std::function<bool(double)> on_progress{};
  /// With no error, the reply waits to be received.
  std::function<void(std::optional<Error>)> on_end{};
};

/// On the page: copies the parts to a worker, and returns at once. The callbacks must not throw.
void start_task(Task task, std::span<const Part> parts);

}  // namespace myriad::browser
