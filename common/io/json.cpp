#include "io/json.hpp"

namespace convlab {

template <class Value>
Value parse_json(std::string_view text, BadJson bad) {
  return Value::parse(text, nullptr, bad == BadJson::throws);
}

template nlohmann::json parse_json(std::string_view, BadJson);
template nlohmann::ordered_json parse_json(std::string_view, BadJson);

}  // namespace convlab
