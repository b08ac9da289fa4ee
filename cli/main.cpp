#include "command_line.hpp"

int main(int count, char** words) { return myriad::cli::run_program(count, words); }
