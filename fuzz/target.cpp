#include "target.hpp"

#include <cstdio>
#include <cstdlib>
#include <myriad/error.hpp>

using namespace myriad;

void fuzz::require(bool holds, const char* what) {
  if (!holds) {
    std::fprintf(stderr, "expected: %s\n", what);
    std::abort();
  }
}

std::shared_ptr<JobRunner> fuzz::jobs() {
  struct NoBackground : JobRunner {
    void run(std::size_t count, const std::function<void(std::size_t)>& job) override {
      serial_jobs()->run(count, job);
    }
    void run_in_background(std::function<void()> /*job*/) override {}
  };
  static const auto runner = std::make_shared<NoBackground>();
  return runner;
}

/// Writes the seeds into the folder that MYRIAD_FUZZ_SEEDS names. One that is refused ends the run.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  if (const char* folder = std::getenv("MYRIAD_FUZZ_SEEDS")) {
    int number = 0;
    for (const formats::Bytes& seed : fuzz::seeds()) {
      formats::save_file(std::filesystem::path{folder} / ("seed-" + std::to_string(number++)), {seed});
      fuzz::exercise(seed);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::byte* data, std::size_t size) {
  try {
    fuzz::exercise({data, size});
  } catch (const Error& error) {
    // That code is for a caller's mistake: here, the reader let something through that a later step refused.
    fuzz::require(error.code() != ErrorCode::invalid_argument, error.what());
  }
  return 0;
}
