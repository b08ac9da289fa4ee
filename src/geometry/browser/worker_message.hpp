#pragma once

#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <myriad/properties.hpp>
#include <type_traits>
#include <variant>

#include "geometry/browser/script.hpp"

// Plain data on its way between the page and the worker. Both run the same build, so values travel as they lie in
// memory, and a struct is taken apart member by member: a new member needs no change here.
namespace myriad::browser {

/// Arrays from this size on are parts of their own, so neither side holds a second copy of them.
inline constexpr std::size_t own_part_bytes = 16384;

template <class Value, template <class...> class Kind>
inline constexpr bool is_a = false;
template <class... Arguments, template <class...> class Kind>
inline constexpr bool is_a<Kind<Arguments...>, Kind> = true;

template <class Value>
concept Sequence = is_a<Value, std::vector> || is_a<Value, std::basic_string>;

template <class Struct, class Visit>
void for_each_member(Struct& value, const Visit& visit) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
  auto& [... members] = value;
#pragma clang diagnostic pop
  (visit(members), ...);
}

/// Points into the values that it is made of, so they must outlive it.
class WorkerMessage {
 public:
  template <class... Values>
  explicit WorkerMessage(const Values&... values) {
    (put(values), ...);
    parts_.front() = small_;
  }
  WorkerMessage(const WorkerMessage&) = delete;
  WorkerMessage& operator=(const WorkerMessage&) = delete;
  ~WorkerMessage() = default;

  [[nodiscard]] std::span<const Part> parts() const { return parts_; }

 private:
  void put_bytes(Part bytes) {
    if (bytes.size() >= own_part_bytes) {
      parts_.push_back(bytes);
    } else {
      small_.insert(small_.end(), bytes.begin(), bytes.end());
    }
  }

  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      put_bytes(part_of(&value, 1));
    } else if constexpr (is_a<Value, std::map>) {
      put(value.size());
      for (const auto& [key, item] : value) {
        put(key);
        put(item);
      }
    } else if constexpr (Sequence<Value>) {
      put(value.size());
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        put_bytes(part_of(value.data(), value.size()));
      } else {
        for (const auto& item : value) {
          put(item);
        }
      }
    } else if constexpr (std::is_same_v<Value, Properties>) {
      put(texts_.emplace_back(value.empty() ? std::string{} : value.json()));
    } else if constexpr (is_a<Value, std::variant>) {
      put(value.index());
      std::visit([&](const auto& held) { put(held); }, value);
    } else if constexpr (is_a<Value, std::shared_ptr>) {
      put(*value);  // it arrives as the value itself
    } else if constexpr (is_a<Value, std::optional>) {
      put(value.has_value());
      if (value) {
        put(*value);
      }
    } else {
      for_each_member(value, [&](const auto& member) { put(member); });
    }
  }

  std::deque<std::string> texts_;  // parts may point into them
  std::vector<std::byte> small_;
  std::vector<Part> parts_{Part{}};
};

/// Receives the message that a script has sent. Take its values in the order that they were put in.
class ReceivedMessage {
 public:
  template <class Value>
  [[nodiscard]] Value take() {
    Value value{};
    fill(value);
    return value;
  }

 private:
  void fill_bytes(void* destination, std::size_t size) {
    if (size >= own_part_bytes) {
      receive_part(destination);
    } else if (size > 0) {
      std::memcpy(destination, &small_[taken_], size);
      taken_ += size;
    }
  }

  template <class... Kinds>
  void fill_alternative(std::variant<Kinds...>& value, std::size_t index) {
    ((index-- == 0 ? fill(value.template emplace<Kinds>()) : void()), ...);
  }

  template <class Value>
  void fill(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      fill_bytes(&value, sizeof value);
    } else if constexpr (Sequence<Value>) {
      value.resize(take<std::size_t>());
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        fill_bytes(value.data(), value.size() * sizeof(typename Value::value_type));
      } else {
        for (auto& item : value) {
          fill(item);
        }
      }
    } else if constexpr (is_a<Value, std::map>) {
      for (auto count = take<std::size_t>(); count > 0; --count) {
        fill(value[take<typename Value::key_type>()]);
      }
    } else if constexpr (std::is_same_v<Value, Properties>) {
      const auto text = take<std::string>();
      value = text.empty() ? Properties{} : Properties::from_json(text);
    } else if constexpr (is_a<Value, std::variant>) {
      fill_alternative(value, take<std::size_t>());
    } else if constexpr (is_a<Value, std::optional>) {
      value = take<bool>() ? Value{take<typename Value::value_type>()} : Value{};
    } else {
      for_each_member(value, [&](auto& member) { fill(member); });
    }
  }

  std::vector<std::byte> small_ = receive_array<std::vector<std::byte>>();
  std::size_t taken_ = 0;
};

}  // namespace myriad::browser
