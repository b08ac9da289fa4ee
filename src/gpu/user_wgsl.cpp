#include "gpu/user_wgsl.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>
#include <utility>
#include <vector>

namespace myriad::gpu {
namespace {

constexpr std::string_view own_suffix = "_of_user";
/// What users define for our code to call or run.
const std::set<std::string_view> hooks{"displace", "surface", "shade", "main"};

bool is_word(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || code >= 0x80;
}

/// Words and single marks, as views into `text`, without comments.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  int comments = 0;  // they nest
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("/*") || (comments > 0 && text.starts_with("*/"))) {
      comments += text[0] == '/' ? 1 : -1;
      length = 2;
    } else if (comments == 0 && text.starts_with("//")) {
      length = std::min(text.find('\n'), text.size());
    } else if (comments == 0 && std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      length = std::max<std::size_t>(1, std::ranges::find_if_not(text, is_word) - text.begin());
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return tokens;
}

std::set<std::string_view> declared_in(const std::vector<std::string_view>& tokens) {
  static const std::set<std::string_view> keywords{"fn", "const", "var", "struct", "alias", "override"};
  std::set<std::string_view> names;
  int depth = 0;
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    depth += int{*token == "{"} - int{*token == "}"};
    if (depth == 0 && keywords.contains(*token) && token + 1 != tokens.end()) {
      const auto before_name = token[1] == "<" ? std::find(token, tokens.end() - 1, ">") : token;
      if (before_name + 1 != tokens.end()) {
        names.insert(before_name[1]);
      }
    }
  }
  return names;
}

/// Where to look for a mistake that showed only in our code, in this quoted line: in the function of theirs that it
/// calls, or else in what their text left unfinished.
unsigned line_to_blame(std::string_view quoted, std::string_view theirs) {
  const std::vector<std::string_view> tokens = tokens_of(theirs);
  const std::vector<std::string_view> called = tokens_of(quoted);
  const auto hook = std::ranges::adjacent_find(tokens, [&](std::string_view keyword, std::string_view name) {
    return keyword == "fn" && hooks.contains(name) && std::ranges::count(called, name) > 0;
  });
  if (tokens.empty()) {
    return 0;
  }
  const std::string_view token = hook != tokens.end() ? *hook : tokens.back();
  const std::string_view before = theirs.substr(0, static_cast<std::size_t>(token.data() - theirs.data()));
  return static_cast<unsigned>(std::ranges::count(before, '\n') + 1);
}

/// The 12 of ":12:5 error: ", or 0.
unsigned line_before_error(std::string_view text) {
  const std::string_view place = text.substr(0, text.find(" error: "));
  const std::size_t column = place.rfind(':');
  const std::size_t start = place.substr(0, column).rfind(':');
  unsigned line = 0;
  if (place.size() < text.size() && start != std::string_view::npos) {
    std::from_chars(&place[start + 1], &place[column], line);
  }
  return line;
}

}  // namespace

bool declares(std::string_view wgsl, std::string_view name) { return declared_in(tokens_of(wgsl)).contains(name); }

bool mentions(std::string_view wgsl, std::string_view word) { return std::ranges::count(tokens_of(wgsl), word) > 0; }

bool needs_fragments(std::string_view wgsl) {
  return std::ranges::any_of(tokens_of(wgsl), [](std::string_view word) {
    return word == "discard" || word == "sample_map" || word.starts_with("dpd") || word.starts_with("fwidth") ||
           word.starts_with("textureSample");
  });
}

std::string join_shaders(std::string_view theirs, const std::string& ours) {
  if (theirs.empty()) {
    return ours;
  }
  if (theirs.starts_with("\xef\xbb\xbf")) {
    theirs.remove_prefix(3);
  }
  const std::vector<std::string_view> tokens = tokens_of(theirs);
  const std::set<std::string_view> their_names = declared_in(tokens);
  const std::set<std::string_view> our_names = declared_in(tokens_of(ours));
  std::string joined;
  const char* copied = theirs.data();
  bool in_struct = false;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view token = tokens[index];
    in_struct = token == "struct" || (in_struct && token != "}");
    const bool is_member = (index > 0 && (tokens[index - 1] == "." || tokens[index - 1] == "@")) ||
                           (in_struct && index + 1 < tokens.size() && tokens[index + 1] == ":");
    if (!is_member && their_names.contains(token) && (our_names.contains(token) || !hooks.contains(token))) {
      const char* end = token.data() + token.size();
      joined.append(std::exchange(copied, end), end).append(own_suffix);
    }
  }
  return joined.append(copied, theirs.data() + theirs.size()).append("\n").append(ours);
}

// The compiler's text is all there is to go by. That of wgpu has "error: WHAT", and then quotes source as " 12 │ ...".
// Chromium's has ":12:5 error: WHAT", and the source on the next line.
std::string describe_mistake(std::string_view error, std::string_view theirs) {
  const auto their_lines = static_cast<unsigned>(std::ranges::count(theirs, '\n') + 1);
  std::string what;
  std::string quoted_of_ours;
  unsigned quoted = 0;
  unsigned line = 0;
  while (!error.empty()) {
    std::string_view text = error.substr(0, error.find('\n'));
    error.remove_prefix(std::min(error.size(), text.size() + 1));
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
    unsigned number = 0;
    const char* after = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    const std::string_view rest = text.substr(static_cast<std::size_t>(after - text.data()));
    if (const unsigned place = line_before_error(text); place > 0 && what.empty()) {
      what = text.substr(text.find(" error: ") + 8);
      std::ranges::replace(what, '\'', '`');
      line = place <= their_lines ? place : 0;
      quoted_of_ours = line == 0 ? error.substr(0, error.find('\n')) : "";
    } else if (number > their_lines && rest.starts_with(" │")) {
      quoted = 0;
      quoted_of_ours.append(rest).push_back('\n');
    } else if (number > 0 && rest.starts_with(" │")) {
      quoted = number;
      line = line == 0 ? number : line;
    } else if (quoted > 0 && text.starts_with("│") && text.find('^') != std::string_view::npos &&
               text.find("─") == std::string_view::npos) {
      line = quoted;  // an underlined expression says more than the bracketed function around it
    } else if (const std::size_t at = text.find("error: ");
               number == 0 && what.empty() && at != std::string_view::npos) {
      what = text.substr(at + 7);
    } else if (text.starts_with("= ") && !what.empty()) {
      what.append("; ").append(text.substr(2));
    } else if (error.empty() && what.empty()) {
      what = text;
    }
  }
  for (std::size_t at = what.find(own_suffix); at != std::string::npos; at = what.find(own_suffix)) {
    what.erase(at, own_suffix.size());
  }
  if (line == 0 && !quoted_of_ours.empty()) {
    line = line_to_blame(quoted_of_ours, theirs);
    what = what.starts_with("expected ") ? "the text ends too early; is a `}` or a `;` missing?" : what;
  }
  return line > 0 ? "line " + std::to_string(line) + ": " + what : what;
}

}  // namespace myriad::gpu
