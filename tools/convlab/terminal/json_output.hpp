// What --json prints.
#pragma once

#include "io/json.hpp"
#include "tools/convlab/terminal/terminal.hpp"

namespace convlab {

using Json = nlohmann::ordered_json;

// A student's code may print bytes that are not UTF-8.
inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

// The text with U+FFFD for each such byte.
inline std::string valid_utf8(std::string_view text) {
  return parse_json<Json>(json_text(text));
}

inline void print_json(const Json& value) {
  print_unfolded(json_text(value));
}

}  // namespace convlab
