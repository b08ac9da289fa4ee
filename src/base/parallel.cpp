#include "base/parallel.hpp"

#include <algorithm>
#include <exception>
#include <vector>

namespace myriad {

void parallel_for(JobRunner& jobs, std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work) {
  if (count <= grain) {
    if (count > 0) {
      work(0, count);
    }
    return;
  }
  std::vector<std::exception_ptr> errors((count + grain - 1) / grain);
  jobs.run(errors.size(), [&](std::size_t run) {
    try {
      work(run * grain, std::min(count, (run + 1) * grain));
    } catch (...) {
      errors[run] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
}

}  // namespace myriad
