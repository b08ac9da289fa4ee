#pragma once

#include <string>
#include <string_view>

// WGSL that users wrote.
namespace myriad::gpu {

/// Whether it declares this name outside any function, comments aside.
[[nodiscard]] bool declares(std::string_view wgsl, std::string_view name);

/// Whether the word is anywhere in it, comments aside.
[[nodiscard]] bool mentions(std::string_view wgsl, std::string_view word);

/// Whether it discards or takes derivatives, as `sample_map` does too.
[[nodiscard]] bool needs_fragments(std::string_view wgsl);

/// `theirs` and then `ours`. Their lines keep their numbers, and the names that they declare are changed, but for
/// the functions that we call. So users need not know our private names, nor which built-in functions we rely on.
[[nodiscard]] std::string join_shaders(std::string_view theirs, const std::string& ours);

/// "line N: what is wrong", from the compiler's error for a joined shader.
[[nodiscard]] std::string describe_mistake(std::string_view error, std::string_view theirs);

}  // namespace myriad::gpu
