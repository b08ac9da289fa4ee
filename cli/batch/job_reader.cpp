#include "batch/job_reader.hpp"

#include <fmt/format.h>

#include <myriad/text.hpp>
#include <set>

#include "json.hpp"
#include "render/outputs.hpp"

namespace myriad::cli {
namespace {

/// "--Tone_Map" is "tone-map".
std::string plain_name(std::string_view key) {
  std::string name = lower_case(key.substr(std::min(key.find_first_not_of('-'), key.size())));
  std::ranges::replace(name, '_', '-');
  return name;
}

/// With escapes, and cut short if it is long.
std::string quoted_key(std::string_view key) {
  constexpr std::size_t most = 120;
  return fmt::format("{:?}{}", key.substr(0, most), key.size() > most ? "..." : "");
}

Json parse_object(std::string_view line) {
  constexpr int deepest = 8;
  std::set<std::string> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > deepest) {
      throw UsageError{"its values are nested too deeply"};
    }
    if (depth == 1 && event == Json::parse_event_t::key &&
        !keys.insert(plain_name(parsed.get_ref<const std::string&>())).second) {
      throw UsageError{to_line(parsed) + " is given twice"};
    }
    return true;
  };
  try {
    Json object = Json::parse(line, check);
    if (!object.is_object()) {
      throw UsageError{R"(a job is an object, such as {"file": "in.glb", "output": "out.png"})"};
    }
    return object;
  } catch (const Json::exception& error) {
    // "[json.exception.parse_error.101] parse error at line 1, column 9: ..."
    const std::string_view what = error.what();
    const std::size_t column = what.find("column");
    throw UsageError{
        fmt::format("not JSON: {}", what.substr(column != std::string_view::npos ? column : what.find(' ') + 1))};
  }
}

/// As it would be typed.
std::string word_of(const Json& value, const std::string& name) {
  if (value.is_string()) {
    return value.get<std::string>();
  }
  if (value.is_boolean() && name == "shadows") {
    return value.get<bool>() ? "on" : "off";
  }
  if (value.is_number()) {
    return value.is_number_float() ? fmt::format("{}", value.get<double>()) : value.dump();  // 512.0 is 512
  }
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_number)) {
    throw UsageError{fmt::format("{}: expected text, a number or an array of numbers, not {}", name, to_line(value))};
  }
  std::string list;
  for (const Json& number : value) {
    list += (list.empty() ? "" : ",") + word_of(number, name);
  }
  return list;
}

/// Spreadsheets export switches as numbers and as text.
bool is_on(const Json& value, const std::string& name) {
  const std::string text = value.is_string() ? lower_case(value.get<std::string>()) : "";
  const bool on = value == true || value == 1 || text == "true" || text == "on";
  if (!on && value != false && value != 0 && text != "false" && text != "off") {
    throw UsageError{fmt::format("{}: expected true or false, not {}", name, to_line(value))};
  }
  return on;
}

std::vector<std::string> values_of(const Json& value, const std::string& name, Option::Kind kind) {
  std::vector<std::string> words;
  if (kind == Option::Kind::repeated && value.is_object()) {
    for (const auto& item : value.items()) {
      words.push_back(item.key() + '=' + word_of(item.value(), name));
    }
  } else if (kind == Option::Kind::repeated && value.is_array() && std::ranges::none_of(value, &Json::is_number)) {
    std::ranges::transform(value, std::back_inserter(words), [&](const Json& item) { return word_of(item, name); });
  } else {
    words.push_back(word_of(value, name));
  }
  return words;
}

}  // namespace

JobReader::JobReader(const BatchArguments& batch) : device_{batch.device} {
  describe(table_, arguments_);
  for (const Option& option : table_.all) {
    by_name_.emplace(plain_name(option.name), by_name_.size());
  }
  defaults_.resize(table_.all.size());
  for (const auto& [name, value] : batch.defaults) {
    defaults_[by_name_.at(plain_name(name))].push_back(value);
  }
}

std::optional<std::size_t> JobReader::find(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::nullopt : std::optional{found->second};
}

JobReader::Words JobReader::words_of(std::string_view line, std::string& id) const {
  const Json object = parse_object(line);
  const auto members = object.items();
  for (const auto& member : members) {
    id = plain_name(member.key()) == "id" ? to_line(member.value()) : id;
  }
  Words words = defaults_;
  for (const auto& member : members) {
    const std::string name = plain_name(member.key());
    const Json& value = member.value();
    if (name == "id" || value.is_null()) {
      continue;
    }
    const std::optional<std::size_t> itself = find(name);
    const std::optional<std::size_t> index = itself ? itself : find("no-" + name);  // "msaa": false
    if (!index) {
      throw UsageError{fmt::format("{} is no option of render (see myriad render --help)", quoted_key(member.key()))};
    }
    if (const Option::Kind kind = table_.all[*index].kind; kind == Option::Kind::flag) {
      words[*index].assign(is_on(value, name) == itself.has_value() ? 1 : 0, {});
    } else {
      words[*index] = values_of(value, name, kind);
    }
  }
  return words;
}

void JobReader::read(std::string_view line, JobRequest& request) {
  const Words words = words_of(line, request.id);
  arguments_ = {};
  arguments_.draw.device = device_;
  std::string settings;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const Option& option = table_.all[index];
    if (option.required && words[index].empty()) {
      throw UsageError{option.name + " is required"};
    }
    for (const std::string& word : words[index]) {
      option.take(word);
      settings.append(option.name).append(1, '\0').append(word).append(1, '\0');
      if (option.group != "Camera" && !option.name.ends_with("output")) {
        request.staging.append(option.name).append(1, '\0').append(word).append(1, '\0');
      }
    }
  }
  if (arguments_.draw.device.backend != device_.backend || arguments_.draw.device.adapter != device_.adapter) {
    throw UsageError{"--backend, --adapter: a batch draws on one device, so give them on its command line"};
  }
  check_outputs(arguments_);
  request.arguments = std::move(arguments_);
  request.settings = std::hash<std::string>{}(settings);
}

}  // namespace myriad::cli
