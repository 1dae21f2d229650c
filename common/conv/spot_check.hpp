/// @file
/// Verifies the outputs of a timed run, which are too many for the oracle to work out whole.
#pragma once

#include "check/failure.hpp"
#include "conv/convolution.hpp"

namespace convlab {

/// Looks for NaN in every output, and compares random blocks of them with the oracle. `error_growth` is
/// how many times an algorithm can magnify one rounding error beyond the direct sum's; data must lie in
/// [-1, 1].
std::optional<Failure> spot_check(const Convolution& problem, const Tensor<float, 5>& output,
                                  double error_growth, Random& random);

/// The largest error in some random blocks, over the root mean square of their right values. It is NaN if any
/// output is.
double relative_error(const Convolution& problem, const Tensor<float, 5>& output, Random& random);

}  // namespace convlab
