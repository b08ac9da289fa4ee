#include "gpu/device_loss_probe.hpp"

#include "base/stable_hash.hpp"
#include "gpu/context.hpp"
#include "gpu/native.hpp"

extern "C" bool myriad_gpu_is_lost(WGPUDevice device);

namespace myriad::gpu {

DeviceLossProbe::DeviceLossProbe(Shared<WGPUDeviceImpl> device) : device_{std::move(device)} {
  myriad_gpu_is_lost(device_.get());  // starts listening
}

bool DeviceLossProbe::lost() const { return myriad_gpu_is_lost(device_.get()); }

void DeviceLossProbe::raise_late_fault() {
  if (const std::optional<Error> fault = std::exchange(late_fault_, {})) {
    throw Error{*fault};
  }
}

void DeviceLossProbe::open_scope() {
  open_.push_back({.serial = ++last_scope_, .mistakes_before = mistakes_});
  unanswered_.insert({last_scope_, last_scope_});
  wgpuDevicePushErrorScope(device_.get(), WGPUErrorFilter_OutOfMemory);
  wgpuDevicePushErrorScope(device_.get(), WGPUErrorFilter_Validation);
}

void DeviceLossProbe::name_scope(std::string_view action, std::string_view what) {
  open_.back().task.assign(action).append(what.empty() ? "" : " ").append(what);
}

void DeviceLossProbe::close_scope() {
  pop(open_.back());
  pop(open_.back());
  open_.pop_back();
}

void DeviceLossProbe::pop(const Scope& scope) {
  using Question = std::pair<std::weak_ptr<DeviceLossProbe>, Scope>;
  const auto answer = [](WGPUErrorType type, const char* message, void* user) {
    const std::unique_ptr<Question> question{static_cast<Question*>(user)};
    const std::shared_ptr<DeviceLossProbe> loss_probe = question->first.lock();
    if (!loss_probe) {
      return;
    }
    // Any other type means that the scope could not be read, as after the device's loss.
    if (type == WGPUErrorType_OutOfMemory) {
      loss_probe->take_error(question->second, ErrorCode::out_of_memory, "it is out of memory");
    } else if (type == WGPUErrorType_Validation) {
      loss_probe->take_error(question->second, ErrorCode::device, from_native(message));
    }
    loss_probe->unanswered_.erase(loss_probe->unanswered_.find(question->second.serial));
    loss_probe->release_waiting();
  };
  wgpuDevicePopErrorScope(device_.get(), answer, new Question{weak_from_this(), scope});
}

void DeviceLossProbe::take_error(const Scope& scope, ErrorCode code, std::string_view message) {
  const Error error{code, "the GPU could not " + scope.task + ": " + std::string{message}};
  if (scope.source) {
    mistakes_ += bad_sources_.emplace(*scope.source, error).second ? 1 : 0;
  } else if (scope.mistakes_before == mistakes_) {  // or else it follows from one that is already known
    late_fault_ = error;
    ++mistakes_;
  }
}

void DeviceLossProbe::note_source(std::string_view wgsl) {
  const std::uint64_t source = stable_hash(wgsl);
  if (const auto bad = bad_sources_.find(source); bad != bad_sources_.end()) {
    throw Error{bad->second};
  }
  open_.back().source = source;
}

void DeviceLossProbe::note_shader(const Shader& shader) {
  std::optional<std::uint64_t>& source = open_.back().source;
  source = sources_.emplace(shader.get(), source.value_or(0)).first->second;
}

void DeviceLossProbe::after_answers(std::uint64_t last_scope, std::function<void()> done) {
  waiting_.emplace(last_scope, std::move(done));
  release_waiting();
}

void DeviceLossProbe::release_waiting() {
  while (!waiting_.empty() && (unanswered_.empty() || waiting_.begin()->first < *unanswered_.begin())) {
    waiting_.extract(waiting_.begin()).mapped()();
  }
}

void Context::check_alive() const {
  loss_probe_->check();
  loss_probe_->raise_late_fault();
}

std::uint32_t Context::late_mistakes() const { return loss_probe_->mistakes(); }

ErrorScope::ErrorScope(const Context& context) : context_{context} { context.loss_probe().open_scope(); }

ErrorScope::~ErrorScope() { context_.loss_probe().close_scope(); }

void ErrorScope::check(std::string_view action, std::string_view what) {
  context_.loss_probe().name_scope(action, what);
}

}  // namespace myriad::gpu
