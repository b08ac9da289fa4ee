#include "gpu/shader_library.hpp"

#include <algorithm>
#include <cctype>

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

bool has_word(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    if (take_until(words, ' ') == word) {
      return true;
    }
  }
  return false;
}

std::string options_of(const ShaderFile& file) {
  std::string joined;
  constexpr std::string_view directive = "#options";
  std::string_view text = file.text;
  for (std::size_t at = 0; (at = text.find(directive)) != std::string_view::npos;) {
    text.remove_prefix(at + directive.size());
    joined.append(text.substr(0, text.find_first_of("\r\n")));
  }
  return joined;
}

struct Assembler {
  std::span<const ShaderFile> files;
  const Defines& defines;
  std::vector<std::string_view> included;
  std::map<std::string_view, std::string_view> replacements;
  std::string output;

  [[nodiscard]] bool holds(std::string_view condition, std::string_view options, std::string_view file) const {
    bool any = false;
    while (!condition.empty()) {
      std::string_view name = take_until(condition, ' ');
      const bool negated = name.starts_with('!');
      name.remove_prefix(negated ? 1 : 0);
      if (!has_word(options, name)) {
        fail(ErrorCode::invalid_argument, "{} tests \"{}\", which is not among its #options", file, name);
      }
      any = any || (std::ranges::count(defines, name) > 0) != negated;
    }
    return any;
  }

  void append_line(std::string_view line) {
    const auto in_word = [](unsigned char letter) { return letter == '_' || std::isalnum(letter) != 0; };
    while (!replacements.empty() && !line.empty()) {
      const auto length = static_cast<std::size_t>(std::ranges::find_if_not(line, in_word) - line.begin());
      const std::string_view word = line.substr(0, std::max<std::size_t>(length, 1));
      const auto found = replacements.find(word);
      output.append(found != replacements.end() ? found->second : word);
      line.remove_prefix(word.size());
    }
    output.append(line).push_back('\n');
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
    const std::string options = options_of(*file);
    std::vector<bool> branches;
    for (std::string_view text = file->text; !text.empty();) {
      std::string_view line = take_until(text, '\n');
      line.remove_suffix(line.ends_with('\r') ? 1 : 0);
      std::string_view rest = line;
      const std::string_view word = take_until(rest, ' ');
      if (word == "#if") {
        branches.push_back(holds(rest, options, name));
      } else if (word == "#else" && !branches.empty()) {
        branches.back().flip();
      } else if (word == "#endif" && !branches.empty()) {
        branches.pop_back();
      } else if (word.starts_with('#') && !has_word("#include #define #options", word)) {
        fail(ErrorCode::invalid_argument, "{} has an unexpected \"{}\"", name, word);
      } else if (word == "#options" || std::ranges::count(branches, false) > 0) {
        continue;
      } else if (word == "#include") {
        append(rest);
      } else if (word == "#define") {
        const std::string_view replaced = take_until(rest, ' ');
        replacements[replaced] = rest;
      } else {
        append_line(line);
      }
    }
    if (!branches.empty()) {
      fail(ErrorCode::invalid_argument, "{} has an #if with no #endif", name);
    }
  }
};

}  // namespace

std::string assemble_shader(std::span<const ShaderFile> files, std::string_view name, const Defines& defines) {
  std::string options;
  for (const ShaderFile& file : files) {
    options += options_of(file);
  }
  for (const std::string_view define : defines) {
    if (!has_word(options, define)) {
      fail(ErrorCode::invalid_argument, "no shader file has the option \"{}\"", define);
    }
  }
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
