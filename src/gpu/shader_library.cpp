#include "gpu/shader_library.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "gpu/pipelines.hpp"

namespace myriad::gpu {
namespace {

/// Removes and returns the text up to the next `separator`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

struct Assembler {
  std::span<const ShaderFile> files;
  const Defines& defines;
  std::vector<std::string_view> included;
  std::string output;

  [[nodiscard]] bool holds(std::string_view condition) const {
    while (!condition.empty()) {
      const std::string_view term = take_until(condition, ' ');
      const bool negated = term.starts_with('!');
      if ((std::ranges::count(defines, term.substr(negated ? 1 : 0)) > 0) != negated) {
        return true;
      }
    }
    return false;
  }

  void append(std::string_view name) {
    if (std::ranges::count(included, name) > 0) {
      return;
    }
    included.push_back(name);
    const auto file = std::ranges::find(files, name, &ShaderFile::name);
    if (file == files.end()) {
      fail(ErrorCode::invalid_argument, "there is no shader file named \"{}\"", name);
    }
    std::vector<bool> branches;
    for (std::string_view text = file->text; !text.empty();) {
      std::string_view line = take_until(text, '\n');
      line.remove_suffix(line.ends_with('\r') ? 1 : 0);
      std::string_view rest = line;
      const std::string_view word = take_until(rest, ' ');
      if (word == "#if") {
        branches.push_back(holds(rest));
      } else if (word == "#else" && !branches.empty()) {
        branches.back().flip();
      } else if (word == "#endif" && !branches.empty()) {
        branches.pop_back();
      } else if (std::ranges::count(branches, false) > 0) {
        continue;
      } else if (word == "#include") {
        append(rest);
      } else {
        output.append(line).push_back('\n');
      }
    }
  }
};

}  // namespace

std::string assemble_shader(std::span<const ShaderFile> files, std::string_view name, const Defines& defines) {
  Assembler assembler{.files = files, .defines = defines};
  assembler.append(name);
  return std::move(assembler.output);
}

const Shader& ShaderLibrary::get(std::string_view name, const Defines& defines) {
  std::string variant{name};
  for (const std::string_view define : defines) {
    variant.append(" ").append(define);
  }
  Shader& shader = compiled_[variant];
  if (!shader) {
    shader = create_shader(context_, variant, assemble_shader(files_, name, defines));
  }
  return shader;
}

}  // namespace myriad::gpu
