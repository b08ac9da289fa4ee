#pragma once

#include <cstddef>
#include <functional>
#include <myriad/jobs.hpp>

namespace myriad {

/// Calls `work(begin, end)` on runs of `grain` that cover 0..count; a single run stays on this thread.
/// The runs are the same for any runner. If some throw, the first one's error is raised once all are done.
void parallel_for(JobRunner& jobs, std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t begin, std::size_t end)>& work);

}  // namespace myriad
