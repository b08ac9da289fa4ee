#include "batch/loader.hpp"

#include <algorithm>

#include "lighting.hpp"
#include "process.hpp"

namespace myriad::cli {
namespace {

// Parts of the budget.
constexpr std::uint64_t first_guess = 4;
constexpr std::uint64_t kept_panoramas = 4;

constexpr std::size_t most_panoramas = 256;

std::uint64_t bytes_of(const std::unique_ptr<LoadedScene>& loaded) { return loaded->bytes(); }

std::uint64_t bytes_of(const std::optional<Panorama>& panorama) {
  return panorama ? panorama->images().size() * std::span{panorama->images().front().pixels}.size_bytes() : 0;
}

/// A file's size in memory is known only once it is read. Until then it counts as `usual`, a recent maximum.
template <class Read>
auto start(std::size_t key, std::atomic<std::uint64_t>& usual, Read read) {
  auto load = std::make_shared<Loader::Load<decltype(read())>>();
  load->key = key;
  load->bytes = usual.load();
  load->value = std::async(std::launch::async, [&bytes = load->bytes, &usual, read = std::move(read)] {
    auto value = read();
    bytes = bytes_of(value);
    usual = std::max(bytes.load(), usual - (usual / 4));
    return value;
  });
  return load;
}

}  // namespace

Loader::Loader(std::span<const Job* const> jobs, JobReader& reader, const Budget& budget)
    : jobs_{jobs},
      reader_{reader},
      budget_{budget},
      usual_model_bytes_{budget.bytes / first_guess},
      usual_panorama_bytes_{budget.bytes / first_guess / kept_panoramas} {}

const Loader::Run& Loader::at(std::size_t index) {
  const auto drop_old = [&] { std::erase_if(runs_, [&](const Run& run) { return run.end <= index; }); };
  const auto next_is_free = [&] { return !runs_.empty() && runs_.back().model->key == jobs_[next_]->model; };
  if (next_ <= index && next_is_free()) {
    runs_.push_back(start_run());  // before the run that holds its model goes
  }
  drop_old();
  while (next_ < jobs_.size() && runs_.size() <= budget_.threads &&
         (runs_.empty() || bytes_ahead() + usual_model_bytes_ <= budget_.bytes)) {
    runs_.push_back(start_run());
  }
  return runs_.front();
}

std::uint64_t Loader::bytes_ahead() const {
  std::uint64_t bytes = 0;
  for (std::size_t i = 1; i < runs_.size(); ++i) {
    bytes += runs_[i].model != runs_[i - 1].model ? runs_[i].model->bytes.load() : 0;
    bytes += runs_[i].panorama != runs_[i - 1].panorama ? runs_[i].panorama->bytes.load() : 0;
  }
  return bytes;
}

Loader::Run Loader::start_run() {
  const Job& job = *jobs_[next_];
  while (next_ < jobs_.size() && jobs_[next_]->model == job.model && jobs_[next_]->panorama == job.panorama) {
    ++next_;
  }
  JobRequest request;
  reader_.read(job.text, request);
  const RenderArguments& arguments = request.arguments;

  Run run{.end = next_};
  if (!runs_.empty() && runs_.back().model->key == job.model) {
    run.model = runs_.back().model;
  } else {
    run.model = start(job.model, usual_model_bytes_, [this, model = arguments.model] {
      return std::make_unique<LoadedScene>(
          model, [this](double /*done*/) { return !stopping_ && !DeferredInterrupt::requested(); });
    });
  }

  const auto kept = std::ranges::find(panoramas_, job.panorama, [](const auto& load) { return load->key; });
  if (kept != panoramas_.end()) {
    run.panorama = *kept;
    panoramas_.erase(kept);
  } else {
    run.panorama = start(job.panorama, usual_panorama_bytes_, [draw = arguments.draw, limits = arguments.model.limits] {
      return read_environment(draw, limits);
    });
  }
  panoramas_.push_front(run.panorama);
  std::size_t count = 1;
  for (std::uint64_t bytes = 0; count < std::min(panoramas_.size(), most_panoramas); ++count) {
    bytes += panoramas_[count]->bytes;
    if (bytes > budget_.bytes / kept_panoramas) {
      break;
    }
  }
  panoramas_.resize(count);
  return run;
}

}  // namespace myriad::cli
