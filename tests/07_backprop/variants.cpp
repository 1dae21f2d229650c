#include "tests/07_backprop/variants.hpp"

#include <numeric>

#include "tests/judge/student.hpp"

namespace convlab::backprop {

std::optional<Failure> first_failure(const std::vector<ArrayCase>& cases) {
  std::vector<std::size_t> suspects(cases.front().variants.size());
  std::iota(suspects.begin(), suspects.end(), 0);
  std::optional<Failure> first;
  for (const ArrayCase& each : cases) {
    std::vector<float> actual(each.expected.values.size(), unwritten());
    const std::optional<Failure> failure = on_case(each.input, [&] {
      each.call(actual.data());
      return compare(actual, each.expected);
    });
    if (!first) first = failure;
    if (failure && failure->status != Status::wrong) {
      // The same mistake may well crash on a larger case. What is known so far must do.
      if (suspects.size() > 1 || first->status != Status::wrong) suspects.clear();
      break;
    }
    std::erase_if(suspects, [&](std::size_t i) { return !matches(actual, each.variants.at(i).result); });
    if (first && suspects.empty()) break;
  }
  if (first && !suspects.empty()) first->diagnosis = cases.front().variants[suspects.front()].diagnosis;
  return first;
}

}  // namespace convlab::backprop
