#include <myriad/jobs.hpp>

namespace myriad {
namespace {

class SerialJobs final : public JobRunner {
 public:
  void run(std::size_t count, const std::function<void(std::size_t)>& job) override {
    for (std::size_t index = 0; index < count; ++index) {
      job(index);
    }
  }
  void run_in_background(std::function<void()> job) override { job(); }
};

}  // namespace

std::shared_ptr<JobRunner> serial_jobs() { return std::make_shared<SerialJobs>(); }

}  // namespace myriad
