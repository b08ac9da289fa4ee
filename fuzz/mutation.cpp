#include "mutation.hpp"

#include <algorithm>
#include <array>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

namespace myriad::fuzz {
namespace {

constexpr auto odd_values = std::to_array<std::string_view>({"null",
                                                             "true",
                                                             "\"\"",
                                                             "[]",
                                                             "{}",
                                                             "[0]",
                                                             "-1",
                                                             "0",
                                                             "0",
                                                             "1",
                                                             "1",
                                                             "2",
                                                             "3",
                                                             "4",
                                                             "5",
                                                             "6",
                                                             "8",
                                                             "12",
                                                             "0.5",
                                                             "255",
                                                             "256",
                                                             "5120",
                                                             "5121",
                                                             "5122",
                                                             "5123",
                                                             "5125",
                                                             "5126",
                                                             "65536",
                                                             "16777216",
                                                             "4294967295",
                                                             "4294967296",
                                                             "1e-320",
                                                             "1e-40",
                                                             "1e19",
                                                             "3e38",
                                                             "-3e38",
                                                             "1e308",
                                                             "\"MAT3\"",
                                                             "\"OCTAHEDRAL\"",
                                                             "\"QUATERNION\"",
                                                             "\"COLOR\""});

/// Every key and value, at every depth. It takes any text.
std::vector<std::string_view> values_in(std::string_view text) {
  std::vector<std::string_view> values;
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::size_t start = at;
    if (text[at] == '[' || text[at] == '{') {
      open.push_back(at);
      continue;
    }
    if ((text[at] == ']' || text[at] == '}') && !open.empty()) {
      start = open.back();
      open.pop_back();
    } else if (text[at] == '"') {
      at = std::min(text.find('"', at + 1), text.size());
    } else if (text[at] > ' ' && text[at] != ',' && text[at] != ':') {
      at = std::min(text.find_first_of(",]} \n", at + 1), text.size()) - 1;
    } else {
      continue;
    }
    values.push_back(text.substr(start, at + 1 - start));
  }
  return values;
}

}  // namespace

void mutate_bytes(std::string& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + 64);
  bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
}

void mutate_json(std::string& text, std::minstd_rand& random) {
  const std::vector<std::string_view> values = values_in(text);
  if (values.empty() || random() % 8 == 0) {
    mutate_bytes(text);
    return;
  }
  const auto any_value = [&] { return values[random() % values.size()]; };
  const std::string_view old = any_value();
  const auto place = static_cast<std::size_t>(old.data() - text.data());
  const auto is_key = [&](std::string_view value) { return value.data()[value.size()] == ':'; };
  std::string fresh{odd_values[random() % odd_values.size()]};
  if (const auto choice = random() % 8; choice == 0 && !is_key(old)) {
    fresh = std::string{old} + ',' + std::string{old};
  } else if (choice == 1 && old.size() > 2 && old.front() == '"') {
    fresh = old.substr(1, old.size() - 2);
    mutate_bytes(fresh);
    fresh = '"' + fresh + '"';
  } else if (choice < 4 || is_key(old)) {
    for (int tries = 0; tries < 8 && (fresh.front() != old.front() || fresh == old); ++tries) {
      fresh = any_value();  // of the same kind, if one turns up
    }
  }
  text.replace(place, old.size(), fresh);
}

std::size_t hand_back(std::string_view result, std::span<char> room) { return result.copy(room.data(), room.size()); }

}  // namespace myriad::fuzz
