#include <myriad/jobs.hpp>

namespace myriad {

// Threads would need special headers from the page's server.
std::shared_ptr<JobRunner> default_jobs() {
  static const std::shared_ptr<JobRunner> jobs = serial_jobs();
  return jobs;
}

}  // namespace myriad
