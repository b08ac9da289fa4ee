#pragma once

#include <nlohmann/json.hpp>

namespace myriad::cli {

using Json = nlohmann::ordered_json;

/// One line. Bytes of names that are not UTF-8 are replaced.
[[nodiscard]] inline std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace myriad::cli
