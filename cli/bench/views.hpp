#pragma once

#include "commands.hpp"

namespace myriad::cli {

inline constexpr std::string_view views_workload = "views";

/// Times many cameras in one call, with a step of simulation before each.
void bench_views(const BenchArguments& arguments);

}  // namespace myriad::cli
