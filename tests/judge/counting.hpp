// Runs a convolution on the counting scalar.
#pragma once

#include <functional>

#include "conv/convolution.hpp"
#include "number/counted.hpp"
#include "tests/judge/student.hpp"

namespace convlab {

// Calls the student's code, and returns what it counted.
using CountedConvolve = std::function<Counts(View<const Counted, 5> input, View<const Counted, 5> filter,
                                             View<Counted, 5> output)>;

// The arithmetic of one call.
struct Tally : Counts {
  bool hidden = false;  // Some output was not made from the inputs by counted arithmetic alone.
};

// Marks the inputs as data and filter, calls `convolve`, and copies its values to `output`.
Tally count_convolution(const Convolution& problem, View<float, 5> output, const CountedConvolve& convolve);

// A failure if there were more multiplications than `budget`, or if they could not all be counted.
// `direct` is the direct method's count, by which it is recognised.
std::optional<Failure> over_budget(const Tally& tally, long budget, long direct);

}  // namespace convlab
