#pragma once

#include <map>

#include "formats/json.hpp"

namespace myriad::formats {

/// Each kind of warning once, at its first place, with how often it came.
struct Warnings {
  struct Entry {
    Json place;
    std::string message;
    std::size_t count = 1;
  };
  /// Finding each one's place costs a search of the file.
  static constexpr std::size_t most_listed = 100;

  std::vector<Entry> listed{};
  std::map<std::string, std::size_t, std::less<>> by_kind{};
  std::size_t unlisted = 0;

  /// `message` is called only for the first of a `kind`. Returns how many of that kind, or else unlisted, there are.
  template <class Message>
  std::size_t add(Json place, std::string_view kind, const Message& message) {
    if (const auto found = by_kind.find(kind); found != by_kind.end()) {
      return ++listed[found->second].count;
    }
    if (listed.size() == most_listed) {
      return ++unlisted;
    }
    by_kind.emplace(kind, listed.size());
    listed.push_back({place, std::string{message()}});
    return 1;
  }
  void add(Json place, std::string_view message) {
    add(place, message, [&] { return message; });
  }
};

}  // namespace myriad::formats
