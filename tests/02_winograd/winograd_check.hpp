// What the checks of chapter 2's convolutions share.
#pragma once

#include "check/tolerance.hpp"
#include "tests/02_winograd/solved_transforms.hpp"
#include "tests/judge/conv_mistakes.hpp"
#include "tests/judge/counting.hpp"

namespace convlab::winograd {

// The error that F(m, 3), nested along `axes` axes, may add to an output. On its way a term passes through
// three transforms for each axis, each of at most m + 2 roundings, and through the sum over the other taps.
inline auto winograd_error(int m, int axes) {
  const double growth = std::pow(error_growth(solve_transforms(m, usual_points(m))), axes);
  return [=](const Convolution& problem) {
    const long sums = problem.shape().taps() / (axes == 1 ? 3 : 9);
    return rounding_bound(3L * axes * (m + 2) + sums) * growth * static_cast<double>(sums);
  };
}

// The direct method's multiplications.
inline long direct_count(const ConvShape& shape) {
  return shape.taps() * element_count(shape.output_extents());
}

// Mistakes in the factors of F(2,3) along a row, and the mistakes that any convolution can make.
std::vector<Mistake> f23_mistakes();

}  // namespace convlab::winograd
