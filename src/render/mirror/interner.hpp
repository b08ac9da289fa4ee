#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace myriad::render {

/// Gives each distinct key a small id and a value, for as long as something holds it.
template <class Key, class Value>
class Interner {
 public:
  std::uint32_t acquire(const Key& key) {
    const auto [place, is_new] = ids_.try_emplace(key, free_.empty() ? id_end() : free_.back());
    if (is_new) {
      if (free_.empty()) {
        entries_.emplace_back();
      } else {
        free_.pop_back();
      }
      entries_[place->second].key = key;
    }
    ++entries_[place->second].holders;
    return place->second;
  }
  void release(std::uint32_t id) {
    if (--entries_[id].holders == 0) {
      ids_.erase(entries_[id].key);
      entries_[id] = {};
      free_.push_back(id);
    }
  }

  [[nodiscard]] const Key& key(std::uint32_t id) const { return entries_[id].key; }
  [[nodiscard]] Value& value(std::uint32_t id) { return entries_[id].value; }
  [[nodiscard]] const Value& value(std::uint32_t id) const { return entries_[id].value; }
  /// One past the highest id ever given.
  [[nodiscard]] std::uint32_t id_end() const { return static_cast<std::uint32_t>(entries_.size()); }
  /// In the order of their keys.
  [[nodiscard]] const std::map<Key, std::uint32_t>& ids() const { return ids_; }

 private:
  struct Entry {
    Key key{};
    Value value{};
    std::uint32_t holders = 0;
  };
  std::map<Key, std::uint32_t> ids_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> free_;
};

}  // namespace myriad::render
