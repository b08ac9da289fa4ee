#pragma once

#include "commands.hpp"

namespace myriad::cli {

/// The program `myriad`. Returns its exit status.
[[nodiscard]] int run_program(int count, char** words);

/// The program `myriad-view`, which `myriad view` starts so that no other command loads the display's libraries.
[[nodiscard]] int run_viewer(int count, char** words, void (*run)(const ViewArguments&));

}  // namespace myriad::cli
