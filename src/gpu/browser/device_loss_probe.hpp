#pragma once

#include <functional>
#include <map>
#include <memory>
#include <myriad/error.hpp>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "gpu/resources.hpp"

namespace myriad::gpu {

/// What a browser's device has said about itself. It answers from the event loop, long after the call at fault.
class DeviceLossProbe : public std::enable_shared_from_this<DeviceLossProbe> {
 public:
  explicit DeviceLossProbe(Shared<WGPUDeviceImpl> device);

  [[nodiscard]] WGPUDeviceImpl* device() const { return device_.get(); }
  [[nodiscard]] bool lost() const;
  /// Raises ErrorCode::device_lost if it is.
  void check() const;
  /// Raises, once, a fault that was reported since the last call. Those of shaders wait for `note_source`.
  void raise_late_fault();
  /// See Context::late_mistakes.
  [[nodiscard]] std::uint32_t mistakes() const { return mistakes_; }

  void open_scope();
  /// Says what the innermost scope is doing, as in "make room for the lamps".
  void name_scope(std::string_view action, std::string_view what);
  void close_scope();
  /// Lays the innermost scope's error on this text, which is to be compiled. Raises the one that it had before.
  void note_source(std::string_view wgsl);
  /// Says that the innermost scope made this shader from that text, or makes a pipeline of it.
  void note_shader(const Shader& shader);

  [[nodiscard]] bool awaits_answers() const { return !unanswered_.empty(); }
  /// Names the scopes that have been opened so far.
  [[nodiscard]] std::uint64_t last_scope() const { return last_scope_; }
  /// Calls `done` once those have been answered, which may be now.
  void after_answers(std::uint64_t last_scope, std::function<void()> done);

 private:
  struct Scope {
    std::uint64_t serial = 0;
    std::uint32_t mistakes_before = 0;
    std::string task = "draw a frame";
    std::optional<std::uint64_t> source{};
  };
  void pop(const Scope& scope);
  void release_waiting();
  void take_error(const Scope& scope, ErrorCode code, std::string_view message);

  Shared<WGPUDeviceImpl> device_;
  std::vector<Scope> open_;
  std::uint64_t last_scope_ = 0;
  std::multiset<std::uint64_t> unanswered_;
  std::multimap<std::uint64_t, std::function<void()>> waiting_;
  std::optional<Error> late_fault_;
  std::unordered_map<std::uint64_t, Error> bad_sources_;  // by the text's hash
  std::unordered_map<WGPUShaderModuleImpl*, std::uint64_t> sources_;
  std::uint32_t mistakes_ = 0;
};

}  // namespace myriad::gpu
