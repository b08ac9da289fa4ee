// A module of its own, so that a program with no window loads no display libraries.
#include <nanobind/nanobind.h>

#include <myriad/app.hpp>

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it
NB_MODULE(_window, window) { window.attr("run") = nanobind::capsule{reinterpret_cast<const void*>(&myriad::run)}; }
