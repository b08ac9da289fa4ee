#pragma once

#include <myriad/error.hpp>
#include <utility>
#include <variant>

namespace myriad {

/// What a call that does not block hands to its callback.
template <class Value>
class Result {
 public:
  explicit Result(std::variant<Value, Error> outcome) : outcome_{std::move(outcome)} {}
  [[nodiscard]] bool ok() const { return std::holds_alternative<Value>(outcome_); }
  /// The value; raises the error if there is none.
  [[nodiscard]] Value& get() {
    if (!ok()) {
      throw Error{std::get<Error>(outcome_)};
    }
    return std::get<Value>(outcome_);
  }

 private:
  std::variant<Value, Error> outcome_;
};

}  // namespace myriad
