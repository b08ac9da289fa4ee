#pragma once

#include <functional>
#include <myriad/device.hpp>
#include <span>
#include <string>

namespace myriad::test {

/// Adds to the page's `reports`.
void report(const char* name, const std::string& text = {}, std::span<const std::byte> bytes = {});

/// Builds the native tests' shader variants, and reports "variants" once the browser has judged them all.
void build_variants(const Device& device);

}  // namespace myriad::test
