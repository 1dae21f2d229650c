/// @file
/// Reads JSON. The library's parser adds a second to each file that uses it, so it is compiled once, behind
/// this.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace convlab {

/// What to do with a text that is not JSON.
enum class BadJson {
  throws,
  is_discarded  ///< The result's `is_discarded()` is true.
};

/// `Value` is `nlohmann::json`, or `nlohmann::ordered_json` to keep the order of the keys.
template <class Value = nlohmann::json>
Value parse_json(std::string_view text, BadJson bad = BadJson::throws);

}  // namespace convlab
