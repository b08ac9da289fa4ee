#include "batch/runner.hpp"

#include <set>
#include <utility>

#include "batch/journal.hpp"
#include "batch/loader.hpp"
#include "lighting.hpp"
#include "process.hpp"
#include "render/render_job.hpp"
#include "shared.hpp"

namespace myriad::cli {
namespace {

constexpr std::chrono::microseconds poll_every{500};
/// Lavapipe keeps about 0.2 MB of code for each size of texture until its device goes, so it then gets a new one.
constexpr std::size_t most_texture_sizes = 256;

/// Jobs that are drawn in one call have about this many pixels at most, so that saving them overlaps the next.
constexpr std::uint64_t pixels_together = 1U << 22U;
constexpr std::size_t most_together = 64;

/// A job from its start to its result.
struct Attempt {
  const Job* job = nullptr;
  JobRequest request{};
  JobResult result{};
  std::size_t inputs = 0;
  std::exception_ptr error{};
  std::uint32_t open_frames = 0;
  bool is_all_started = false;
};

struct Failure {
  std::string message;
  std::optional<ErrorCode> code{};

  explicit Failure(const std::exception_ptr& thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      message = error.what();
      code = error.code();
    } catch (const std::exception& error) {
      message = message_of(error);
    }
  }

  [[nodiscard]] bool is_of_device() const {
    return code == ErrorCode::device_lost || code == ErrorCode::device || code == ErrorCode::out_of_memory;
  }
};

JobResult result_for(const Job& job, const JobRequest& request) {
  JobResult result{.line = job.line, .id = request.id, .file = request.arguments.model.file};
  for (Output& output : outputs_of(request.arguments, 0)) {
    result.outputs.push_back(std::move(output.file));
  }
  return result;
}

class Runner {
 public:
  Runner(const BatchArguments& arguments, const BatchHooks& hooks)
      : hooks_{hooks}, budget_{arguments.budget}, reader_{arguments}, plan_{arguments, reader_}, journal_{arguments} {
    budget_.bytes /= 2;  // for the loader, and for the capture queue
  }

  void run() {
    const std::vector<const Job*> to_draw = report_the_rest();
    draw(to_draw);
    // A device error fails every job in flight. Those are retried one at a time, so only the cause fails again.
    is_retrying_ = true;
    draw(to_retry_);
  }

 private:
  /// Gives the jobs that are bad or finished their results, and returns the others.
  std::vector<const Job*> report_the_rest() {
    std::vector<const Job*> to_draw;
    std::vector<std::pair<const Job*, std::uint32_t>> rest;
    for (const Job& job : plan_.jobs()) {
      const std::optional<std::uint32_t> frames = job.error.empty() ? journal_.finished(request_of(job)) : 0;
      if (frames) {
        rest.emplace_back(&job, *frames);
      } else {
        to_draw.push_back(&job);
      }
    }
    hooks_.on_start(plan_.jobs().size(), to_draw.size());
    for (const auto& [job, frames] : rest) {
      JobResult result = result_for(*job, request_of(*job));
      result.status = job->error.empty() ? JobStatus::skipped : JobStatus::failed;
      result.frames = frames;
      result.error = job->error;
      hooks_.on_result(result);
    }
    return to_draw;
  }

  /// Of a bad line, as much as can be read.
  JobRequest request_of(const Job& job) {
    JobRequest request;
    try {
      reader_.read(job.text, request);
    } catch (const UsageError&) {
      request.arguments = {};  // the plan has its error
    }
    return request;
  }

  void draw(std::span<const Job* const> jobs) {
    Loader loader{jobs, reader_, budget_};
    for (std::size_t index = 0; index < jobs.size() && !DeferredInterrupt::requested(); ++index) {
      if (index > 0 && jobs[index]->model != jobs[index - 1]->model) {
        send_waiting();  // the loader is about to let their scene go
        next_place_ = 0;
      }
      const Loader::Run& run = loader.at(index);
      ensure_queue();
      while (!run.model->wait_for(poll_every) || !run.panorama->wait_for(poll_every)) {
        queue_->poll();
      }
      ensure_queue();
      start(*jobs[index], run);
      if (is_retrying_) {
        send_waiting();
        queue_->finish();
      }
    }
    if (queue_) {
      send_waiting();
      queue_->finish();
    }
  }

  void ensure_queue() {
    if (device_failed_ || texture_sizes_.size() > most_texture_sizes) {
      send_waiting();
      queue_->finish();
      queue_.reset();
      texture_sizes_.clear();
    }
    if (!queue_) {
      const Device device = hooks_.make_device(std::exchange(device_failed_, false));
      is_software_ = device.adapter().kind == AdapterKind::software;
      queue_.emplace(device, CaptureQueueOptions{.threads = budget_.threads, .bytes = budget_.bytes});
    }
  }

  void note_texture_sizes(const Scene& scene) {
    for (const Texture texture : is_software_ ? scene.textures() : std::vector<Texture>{}) {
      texture_sizes_.emplace(texture.size().width, texture.size().height);
    }
  }

  void start(const Job& job, const Loader::Run& run) {
    const auto attempt = std::make_shared<Attempt>(Attempt{.job = &job, .request = request_of(job)});
    attempt->result = result_for(job, attempt->request);
    const RenderArguments& arguments = attempt->request.arguments;
    // Only another camera leaves the scene as the waiting jobs need it.
    const bool can_wait =
        !is_sequence(arguments) && !arguments.lights.ground && !arguments.stats && arguments.draw.trace.empty();
    if (std::exchange(staging_, attempt->request.staging) != attempt->request.staging || !can_wait) {
      send_waiting();
    }
    std::optional<RenderJob> render_job;
    LoadedScene* loaded = nullptr;
    note_error(*attempt, [&] {
      loaded = run.model->value.get().get();
      if (std::exchange(noted_model_, job.model) != job.model) {
        noted_inputs_ = journal_.add_inputs(loaded->opened().files);
        note_texture_sizes(loaded->scene());
      }
      attempt->inputs = noted_inputs_;
      render_job.emplace(*loaded, arguments,
                         stage_options(arguments.lights, arguments.draw, run.panorama->value.get()));
      attempt->result.warnings = render_job->warnings();
      plan_.claim(files_of(arguments, render_job->frames()), job);
      make_folders(outputs_of(arguments, 0));
    });
    for (std::uint32_t frame = 0; !attempt->error && frame < render_job->frames(); ++frame) {
      std::optional<FrameRequest> frame_request;
      note_error(*attempt, [&] { frame_request = prepare(*render_job, frame, loaded->opened().worlds.empty()); });
      if (frame_request) {
        ++attempt->open_frames;
        hold(loaded->scene(), to_capture_request(std::move(*frame_request)), attempt);
        if (!can_wait || !loaded->opened().worlds.empty()) {
          send_waiting();
        }
      }
    }
    attempt->is_all_started = true;
    conclude(*attempt);
  }

  void hold(Scene& scene, CaptureRequest request, const std::shared_ptr<Attempt>& attempt) {
    const std::uint64_t pixels = std::uint64_t{request.size.width} * request.size.height;
    if (!waiting_.empty() && waiting_.front().first.options != request.options) {
      send_waiting();
    }
    waiting_scene_ = &scene;
    waiting_.emplace_back(std::move(request),
                          [this, attempt](const CaptureOutcome& outcome) { receive(*attempt, outcome); });
    ++next_place_;
    if (next_place_ >=
        std::min<std::uint64_t>(most_together, std::min(pixels_together, budget_.bytes / 256) / pixels)) {
      send_waiting();
      next_place_ = 0;
    }
  }

  void send_waiting() {
    if (!waiting_.empty()) {
      queue_->add_together(*waiting_scene_, std::exchange(waiting_, {}));
    }
  }

  FrameRequest prepare(RenderJob& render_job, std::uint32_t frame, bool has_a_place) {
    if (DeferredInterrupt::requested()) {
      throw Error{ErrorCode::cancelled, "cancelled"};
    }
    FrameRequest frame_request =
        render_job.request_frame(frame, has_a_place ? std::optional{next_place_} : std::nullopt);
    for (const Output& output : frame_request.outputs) {
      journal_.remove_drafts(output.file);
    }
    return frame_request;
  }

  template <class Work>
  static void note_error(Attempt& attempt, const Work& work) {
    try {
      work();
    } catch (const std::exception&) {
      attempt.error = std::current_exception();
    }
  }

  void receive(Attempt& attempt, const CaptureOutcome& outcome) {
    --attempt.open_frames;
    std::ranges::copy(outcome.warnings, std::back_inserter(attempt.result.warnings));
    if (outcome.error) {
      attempt.error = attempt.error ? attempt.error : outcome.error;
      device_failed_ = device_failed_ || Failure{outcome.error}.is_of_device();
    } else {
      ++attempt.result.frames;
      attempt.result.stats = attempt.request.arguments.stats ? outcome.stats : std::nullopt;
    }
    conclude(attempt);
  }

  void conclude(Attempt& attempt) {
    if (!attempt.is_all_started || attempt.open_frames > 0) {
      return;
    }
    if (attempt.error) {
      const Failure failure{attempt.error};
      if (failure.code == ErrorCode::cancelled) {
        return;
      }
      if (failure.is_of_device() && !is_retrying_) {
        to_retry_.push_back(attempt.job);
        return;
      }
      attempt.result.status = JobStatus::failed;
      attempt.result.error = failure.message;
    } else {
      journal_.add(attempt.request, attempt.result.frames, attempt.inputs);
    }
    hooks_.on_result(attempt.result);
  }

  const BatchHooks& hooks_;
  Budget budget_;
  JobReader reader_;
  Plan plan_;
  Journal journal_;
  std::optional<std::size_t> noted_model_;  // whose files the journal got last
  std::size_t noted_inputs_ = 0;
  std::vector<const Job*> to_retry_;
  bool is_retrying_ = false;
  bool device_failed_ = false;
  bool is_software_ = false;
  std::set<std::pair<std::uint32_t, std::uint32_t>> texture_sizes_;  // on this device
  std::optional<CaptureQueue> queue_;
  // Frames that wait for others of their scene.
  std::vector<std::pair<CaptureRequest, CaptureQueue::Done>> waiting_;
  Scene* waiting_scene_ = nullptr;
  std::string staging_;
  std::size_t next_place_ = 0;
};

}  // namespace

void run_batch(const BatchArguments& arguments, const BatchHooks& hooks) { Runner{arguments, hooks}.run(); }

}  // namespace myriad::cli
