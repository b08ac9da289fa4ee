#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <myriad/jobs.hpp>
#include <stdexcept>
#include <thread>
#include <vector>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "math/expect.hpp"

namespace myriad {
namespace {

class AnyRunner : public testing::TestWithParam<bool> {
 protected:
  std::shared_ptr<JobRunner> jobs_ = GetParam() ? default_jobs() : serial_jobs();
};
INSTANTIATE_TEST_SUITE_P(Jobs, AnyRunner, testing::Bool(),
                         [](const auto& test) { return test.param ? "Pooled" : "Serial"; });

TEST_P(AnyRunner, RunsEachIndexOnce) {
  for (const std::size_t count : {0, 1, 2, 5000}) {
    std::vector<int> calls(count);
    jobs_->run(count, [&](std::size_t index) { ++calls[index]; });
    EXPECT_EQ(calls, std::vector<int>(count, 1));
  }
}

TEST_P(AnyRunner, JobsMayRunJobs) {
  std::atomic<int> calls = 0;
  jobs_->run(40, [&](std::size_t) { jobs_->run(25, [&](std::size_t) { ++calls; }); });
  EXPECT_EQ(calls, 1000);
}

TEST_P(AnyRunner, ParallelForCutsTheSameRuns) {
  std::vector<std::size_t> ends(4);
  parallel_for(*jobs_, 35, 10, [&](std::size_t begin, std::size_t end) { ends.at(begin / 10) = end; });
  EXPECT_EQ(ends, (std::vector<std::size_t>{10, 20, 30, 35}));
  parallel_for(*jobs_, 0, 10, [](std::size_t, std::size_t) { ADD_FAILURE() << "there was nothing to do"; });
}

TEST_P(AnyRunner, ParallelForRaisesTheFirstErrorOnceAllRunsAreDone) {
  std::atomic<int> runs = 0;
  const auto work = [&](std::size_t begin, std::size_t) {
    ++runs;
    if (begin >= 30) {
      fail(ErrorCode::limit, "from {} on", begin);
    }
  };
  EXPECT_TRUE(test::refuses([&] { parallel_for(*jobs_, 100, 10, work); }, "from 30 on", ErrorCode::limit));
  EXPECT_EQ(runs, 10);
}

TEST(Jobs, SingleRunStaysOnTheCallingThread) {
  std::thread::id ran_on;
  parallel_for(*default_jobs(), 10, 10, [&](std::size_t, std::size_t) { ran_on = std::this_thread::get_id(); });
  EXPECT_EQ(ran_on, std::this_thread::get_id());
}

TEST(Jobs, SerialRunnerDoesBackgroundWorkAtOnce) {
  bool done = false;
  serial_jobs()->run_in_background([&] { done = true; });
  EXPECT_TRUE(done);
}

TEST(Jobs, BlockedBackgroundJobHoldsUpNoLoop) {
  const auto stage = std::make_shared<std::atomic<int>>(0);
  default_jobs()->run_in_background([stage] {
    stage->wait(0);
    *stage = 2;
    stage->notify_all();
  });
  std::atomic<int> calls = 0;
  default_jobs()->run(100, [&](std::size_t) { ++calls; });
  EXPECT_EQ(calls, 100);
  *stage = 1;
  stage->notify_all();
  stage->wait(1);
}

}  // namespace
}  // namespace myriad
