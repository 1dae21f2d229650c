#include "tools/convlab/verbs/run/conv/named_filters.hpp"

#include <map>

#include "system/input_error.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

Array binomial_blur(const std::vector<float>& row, float total) {
  const int size = static_cast<int>(row.size());
  Array filter{{1, size, size}, {}};
  for (const float down : row) {
    for (const float across : row) filter.values.push_back(down * across / (total * total));
  }
  return filter;
}

const std::map<std::string, Array>& filters() {
  static const std::map<std::string, Array> all{
      {"blur", binomial_blur({1, 2, 1}, 4)},
      {"blur7", binomial_blur({1, 6, 15, 20, 15, 6, 1}, 64)},
      {"emboss", {{1, 3, 3}, {-2, -1, 0, -1, 1, 1, 0, 1, 2}}},
      {"identity", {{1, 3, 3}, {0, 0, 0, 0, 1, 0, 0, 0, 0}}},
      {"sharpen", {{1, 3, 3}, {0, -1, 0, -1, 5, -1, 0, -1, 0}}},
      {"sobel", {{2, 3, 3}, {-1, 0, 1, -2, 0, 2, -1, 0, 1, -1, -2, -1, 0, 0, 0, 1, 2, 1}}},
  };
  return all;
}

}  // namespace

Array named_filter(const std::string& name) {
  const auto found = filters().find(name);
  if (found == filters().end())
    throw InputError("no filter is called '{}': choose from {}", name, filter_names());
  return found->second;
}

std::string filter_names() {
  std::vector<std::string> names;
  for (const auto& [name, filter] : filters()) names.push_back(name);
  return join(names, ", ");
}

}  // namespace convlab
