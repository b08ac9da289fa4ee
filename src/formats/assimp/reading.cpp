#include "formats/assimp/reading.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/folder_resolver.hpp"
#include "formats/text.hpp"

namespace myriad::formats::assimp {
namespace {

void check_limit(std::uint64_t count, std::uint64_t limit, const char* things, const char* field) {
  if (count > limit) {
    fail(ErrorCode::limit, "it comes to at least {} {}, past the limit of {} (ReadLimits::{})", count, things, limit,
         field);
  }
}

}  // namespace

std::string Reading::stem() const {
  const std::string file = name_.substr(name_.find_last_of("/\\") + 1);
  return file.substr(0, file.rfind('.'));
}

void Reading::spend(std::uint64_t bytes) {
  spent_ += std::min(bytes, std::numeric_limits<std::uint64_t>::max() - spent_);
  check_limit(spent_, options.limits.bytes, "bytes", "bytes");
}

void Reading::check_vertices(std::uint64_t count) const {
  check_limit(count, options.limits.vertices, "vertices", "vertices");
}

void Reading::check_nodes(std::uint64_t count) const { check_limit(count, options.limits.nodes, "nodes", "nodes"); }

void Reading::check_nesting(std::uint64_t depth) const {
  check_limit(depth, options.limits.nesting, "levels of nesting", "nesting");
}

std::optional<std::pair<std::string, Bytes>> Reading::fetch(std::span<const std::string> paths, std::string& failure) {
  failure = resolve_ ? "" : "no resolver was given";
  for (std::size_t index = 0; resolve_ && index < paths.size(); ++index) {
    try {
      Bytes bytes = resolve_(paths[index]);
      spend(bytes.size());
      return std::pair{paths[index], std::move(bytes)};
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      const auto* ours = dynamic_cast<const Error*>(&error);
      if (ours != nullptr && is_fatal(*ours)) {
        throw;
      }
      failure = failure.empty() ? error.what() : failure;
    }
  }
  return {};
}

void Reading::warn(const std::string& message) {
  if (warned_.insert(message).second) {
    model.warnings.push_back(located(name_, message));
  }
}

std::string as_utf8(std::string_view text) {
  if (is_utf8(text)) {
    return std::string{text};
  }
  std::string result;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code >= 0x80) {
      result += static_cast<char>(0xc0U | (code >> 6U));
    }
    result += static_cast<char>(code & (code >= 0x80 ? 0xbfU : 0xffU));
  }
  return result;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::string clean_path(std::string_view path) {
  path = trimmed(path);
  if (path.size() > 1 && path.starts_with('"') && path.ends_with('"')) {
    path = path.substr(1, path.size() - 2);
  }
  std::string clean = as_utf8(path);
  std::ranges::replace(clean, '\\', '/');
  return clean;
}

}  // namespace myriad::formats::assimp
