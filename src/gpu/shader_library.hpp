#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/context.hpp"

namespace myriad::gpu {

struct ShaderFile {
  std::string_view name;
  std::string_view text;
};

using Defines = std::vector<std::string_view>;

/// Joins WGSL files. A line may be:
/// - `#include FILE`, which takes a file once only;
/// - `#options A B`, the names that this file tests;
/// - `#if A`, `#if !A`, `#if A B` (any of them), `#else` or `#endif`;
/// - `#define WORD TEXT`, which replaces that word in all later lines.
/// Raises an error for any other directive, and for a test or a define that is no option.
[[nodiscard]] std::string assemble_shader(std::span<const ShaderFile> files, std::string_view name,
                                          const Defines& defines);

/// Compiles each variant of a shader once.
class ShaderLibrary {
 public:
  ShaderLibrary(Context& context, std::span<const ShaderFile> files) : context_{context}, files_{files} {}
  const Shader& get(std::string_view name, const Defines& defines = {});

 private:
  Context& context_;
  std::span<const ShaderFile> files_;
  std::map<std::string, Shader> compiled_;
};

}  // namespace myriad::gpu
