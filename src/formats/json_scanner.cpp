// Checks JSON, and notes where its objects and arrays end. It does not recurse.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "formats/json.hpp"
#include "formats/progress.hpp"

namespace myriad::formats {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_hex_digit(char letter) { return is_digit(letter) || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'f'); }

}  // namespace

class JsonFile::Scanner {
 public:
  Scanner(JsonFile& file, Nesting nesting)
      : file_{file},
        first_{file.text_.data()},
        end_{first_ + file.size()},
        at_{first_ + file.root_.offset},
        nesting_{nesting} {}

  void run(const OnProgress& on_progress) {
    constexpr std::uint32_t report_every = 1U << 18U;
    for (std::uint32_t reported = 0;;) {
      if (offset() - reported >= report_every) {
        reported = offset();
        report(on_progress, static_cast<double>(reported) / static_cast<double>(file_.size()));
      }
      if (take_value() && !take_separator()) {
        return;
      }
    }
  }

 private:
  enum class Role : std::uint8_t { other, document, node, nodes };
  struct Open {
    std::uint32_t container;
    std::uint32_t depth;
    char closer;
    Role role;
  };

  /// Of the object or array that starts with this letter, after `key_`.
  [[nodiscard]] Role role_of(char letter) const {
    if (open_.empty()) {
      return nesting_.within_nodes ? Role::document : Role::other;
    }
    const Role outer = open_.back().role;
    if (letter == '{') {
      return outer == Role::nodes || (outer == Role::document && key_ == "root") ? Role::node : Role::other;
    }
    return (outer == Role::document && key_ == "nodes") || (outer == Role::node && key_ == "children") ? Role::nodes
                                                                                                       : Role::other;
  }

  [[nodiscard]] std::uint32_t offset() const { return static_cast<std::uint32_t>(at_ - first_); }
  [[nodiscard]] char peek() const { return at_ != end_ ? *at_ : '\0'; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }

  char next_token() {
    const char* at = at_;
    while (at != end_ && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) {
      ++at;
    }
    at_ = at;
    return peek();
  }

  [[noreturn]] void fail_here(std::string_view fault, ErrorCode code = ErrorCode::bad_file) const {
    const std::string_view before{first_, at_};
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto column = 1 + std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; });
    throw Error{code, formats::located(file_.name_, fmt::format("line {}, column {}: {}",
                                                                1 + std::ranges::count(before, '\n'), column, fault))};
  }

  [[noreturn]] void fail_expected(std::string_view wanted) const {
    if (at_ == end_) {
      fail_here(fmt::format("the JSON ends where {} should follow", wanted));
    }
    const std::string_view found = rest().substr(0, std::min<std::size_t>(rest().find_first_of("\r\n"), 12));
    const char* hint = *at_ == '/' ? "; JSON has no comments" : "";
    fail_here(fmt::format("JSON needs {} here, not {}{}", wanted, quote(found), hint));
  }

  void take_escape() {
    const std::string_view escape = rest().substr(1, 5);
    if (escape.size() == 5 && escape[0] == 'u' && std::ranges::all_of(escape.substr(1), is_hex_digit)) {
      at_ += 6;
    } else if (!escape.empty() && std::string_view{"\"\\/bfnrt"}.find(escape[0]) != std::string_view::npos) {
      at_ += 2;
    } else {
      fail_here("this is no escape of JSON; in a path, write / or \\\\");
    }
  }

  void take_string() {
    for (++at_;;) {
      const char* at = at_;
      while (at != end_ && static_cast<signed char>(*at) >= ' ' && *at != '"' && *at != '\\') {
        ++at;
      }
      at_ = at;
      if (peek() == '"') {
        ++at_;
        return;
      }
      if (peek() == '\\') {
        take_escape();
      } else if ((peek() & 0x80) == 0) {
        fail_here(at_ == end_ ? "the JSON ends inside a string"
                              : "a JSON string lacks its closing quote, or an escape");
      } else if (const std::size_t length = utf8_length(rest()); length != 0) {
        at_ += length;
      } else {
        fail_here("the text is not UTF-8; save the file as that");
      }
    }
  }

  void take_digits() {
    if (!is_digit(peek())) {
      fail_expected("a digit");
    }
    at_ = std::find_if_not(at_, end_, is_digit);
  }

  bool take(char letter) {
    const bool found = peek() == letter;
    at_ += found ? 1 : 0;
    return found;
  }

  void take_number() {
    take('-');
    if (!take('0')) {
      take_digits();
    }
    if (take('.')) {
      take_digits();
    }
    if (take('e') || take('E')) {
      at_ += peek() == '+' || peek() == '-' ? 1 : 0;
      take_digits();
    }
  }

  void take_word() {
    for (const std::string_view word : {"true", "false", "null"}) {
      if (rest().starts_with(word)) {
        at_ += word.size();
        return;
      }
    }
    fail_expected("a value");
  }

  void take_key() {
    if (next_token() != '"') {
      fail_expected("a key in double quotes");
    }
    const char* quote = at_;
    take_string();
    key_ = {quote + 1, at_ - 1};
    if (next_token() != ':') {
      fail_expected("a colon");
    }
    ++at_;
  }

  void close() {
    ++at_;
    file_.ends_[open_.back().container] = {offset(), static_cast<std::uint32_t>(file_.ends_.size())};
    open_.pop_back();
  }

  /// False if it has only opened an object or an array, whose first value follows.
  bool take_value() {
    const char letter = next_token();
    ++file_.value_count_;
    if (letter == '"') {
      take_string();
    } else if (letter == '-' || is_digit(letter)) {
      take_number();
    } else if (letter != '{' && letter != '[') {
      take_word();
    } else {
      const Role role = role_of(letter);
      const std::uint32_t depth = open_.empty() || role == Role::node ? 1 : open_.back().depth + 1;
      if (depth > nesting_.most) {
        fail_here(fmt::format("the JSON nests more than {} deep (ReadLimits::nesting)", nesting_.most),
                  ErrorCode::limit);
      }
      open_.push_back({static_cast<std::uint32_t>(file_.ends_.size()), depth, letter == '{' ? '}' : ']', role});
      file_.ends_.emplace_back();
      ++at_;
      if (next_token() != open_.back().closer) {
        if (letter == '{') {
          take_key();
        }
        return false;
      }
      close();
    }
    return true;
  }

  /// All from one value to the next. False at the end of the text.
  bool take_separator() {
    while (!open_.empty() && next_token() == open_.back().closer) {
      close();
    }
    if (open_.empty()) {
      if (next_token(); at_ != end_) {
        fail_expected("the end of the file");
      }
      return false;
    }
    const char closer = open_.back().closer;
    if (!take(',')) {
      fail_expected(closer == '}' ? "a comma or }" : "a comma or ]");
    }
    if (next_token() == closer) {
      fail_here("JSON allows no comma after the last entry");
    }
    if (closer == '}') {
      take_key();
    }
    return true;
  }

  JsonFile& file_;
  const char* first_;
  const char* end_;
  const char* at_;
  Nesting nesting_;
  std::string_view key_;  // the last, with its escapes
  std::vector<Open> open_;
};

JsonFile::JsonFile(Bytes bytes, std::string name, Nesting nesting, const OnProgress& on_progress)
    : JsonFile{as_text(bytes), std::move(name), nesting, on_progress} {
  owned_ = std::move(bytes);
}

JsonFile::JsonFile(std::string_view borrowed, std::string name, Nesting nesting, const OnProgress& on_progress)
    : text_{borrowed}, name_{std::move(name)} {
  if (text_.size() >= std::numeric_limits<std::uint32_t>::max()) {
    throw Error{ErrorCode::limit, formats::located(name_, "the JSON must be under 4 GiB; split the file")};
  }
  if (cannot_be_utf8_json(text_)) {
    throw Error{ErrorCode::bad_file, formats::located(name_, "the file is UTF-16, or no text; save it as UTF-8")};
  }
  root_.offset = static_cast<std::uint32_t>(text_.size() - from_first_token(text_).size());
  Scanner{*this, nesting}.run(on_progress);
  if (!root().is(Kind::object)) {
    throw Error{ErrorCode::bad_file, formats::located(name_, "the JSON must be an object")};
  }
}

std::string_view from_first_token(std::string_view text) {
  text.remove_prefix(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

}  // namespace myriad::formats
