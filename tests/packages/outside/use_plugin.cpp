// Links only the shared library of plugin.cpp, and exits with 0 if that draws.
#include <cmath>

extern "C" float depth_of_cube();

int main() { return std::abs(depth_of_cube() - 4.5F) < 1e-3F ? 0 : 1; }
