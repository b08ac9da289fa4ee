#pragma once

#include <myriad/files.hpp>
#include <string>
#include <vector>

#include "formats/file_io.hpp"

// What each fuzzer defines, and target.cpp hands to libFuzzer.
namespace myriad::fuzz {

/// Valid files that between them use all that the reader knows.
std::vector<formats::Bytes> seeds();

/// Reads the bytes. An Error is a refusal, and fine. Any other exception, and a call of `require` that fails, is a
/// find.
void exercise(formats::ByteSpan bytes);

void require(bool holds, const char* what);

/// Runs on this thread, and makes no detail levels: they are slow, and no parser's work.
std::shared_ptr<JobRunner> jobs();

/// Low, so that a run that passes them by far is quick to end and is reported as out of memory.
inline constexpr ReadLimits limits{.bytes = 1U << 22U, .pixels = 1U << 16U, .vertices = 1U << 14U, .nodes = 1U << 12U};

}  // namespace myriad::fuzz
