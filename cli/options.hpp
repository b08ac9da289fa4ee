#pragma once

#include <deque>
#include <functional>
#include <string>

#include "syntax.hpp"

// A table of options that knows no parser, so that the command line and the lines of a batch share it.
namespace myriad::cli {

struct Option {
  enum class Kind : std::uint8_t { value, repeated, flag };

  std::string name{};  ///< "--size", or with no dashes, a positional argument.
  std::string short_name{};
  std::string shown{};  ///< How --help shows its value.
  std::string help{};
  std::string group{};
  Kind kind = Kind::value;
  bool required = false;
  std::function<void(const std::string&)> take{};  ///< Raises a UsageError for a value that does not fit.
};

/// Its options write into the variables that they were given, which must outlive it.
struct Options {
  template <class Value, class Take>
  Option& add_call(const std::string& name, const Syntax<Value>& syntax, const std::string& help, const Take& take) {
    const auto store = [name, take, syntax](const std::string& given) {
      const std::optional<Value> read = syntax.read(given);
      if (!read) {
        throw UsageError{name + ": expected " + syntax.expected + ", not '" + given + "'"};
      }
      take(*read);
    };
    return all.emplace_back(Option{.name = name, .shown = syntax.shown, .help = help, .group = group, .take = store});
  }

  template <class Destination, class Value>
  Option& add(const std::string& name, Destination& destination, const Syntax<Value>& syntax, const std::string& help) {
    return add_call(name, syntax, help, [&destination](const Value& value) { destination = value; });
  }

  void add_flag(std::string name, std::string help, const std::function<void()>& take) {
    all.push_back({.name = std::move(name),
                   .help = std::move(help),
                   .group = group,
                   .kind = Option::Kind::flag,
                   .take = [take](const std::string&) { take(); }});
  }

  void add_switch(std::string name, bool& setting, std::string help) {
    add_flag(std::move(name), std::move(help), [&setting] { setting = true; });
  }

  std::deque<Option> all{};
  std::string group = "OPTIONS";  ///< The heading, in --help, of those that are added next.
};

// The table of each command.
void describe(Options& options, RenderArguments& arguments);
void describe(Options& options, BatchArguments& arguments);
void describe(Options& options, ViewArguments& arguments);
void describe(Options& options, InspectArguments& arguments);
void describe(Options& options, CookArguments& arguments);
void describe(Options& options, ConvertArguments& arguments);
void describe(Options& options, BenchArguments& arguments);
void describe(Options& options, DeviceOptions& arguments);

}  // namespace myriad::cli
