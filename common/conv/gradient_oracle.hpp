/// @file
/// The right gradients of a convolution, by finite differences in float64.
///
/// A convolution is linear in its input and in its filters, so a difference with a step of 1 is exact. These
/// only ever run the oracle forwards, and so share no reasoning with a backward pass.
#pragma once

#include "conv/oracle.hpp"
#include "tensor/random.hpp"

namespace convlab {

/// A random convolution with no bias, and a random gradient for its output.
inline Convolution random_backward_problem(const ConvShape& shape, Random& random) {
  Convolution problem = random_convolution(shape, false, random);
  problem.output_gradient = random.tensor(shape.output_extents());
  return problem;
}

/// How much each output of an image moves when one element of that image goes up by 1: a row for each
/// element.
Tensor<double, 2> input_sensitivities(const Convolution& problem);

/// The gradient of the input, given Convolution::output_gradient. The time grows with the square of an image.
Expected input_gradient_oracle(const Convolution& problem);

/// The gradient of the filters.
Expected filter_gradient_oracle(const Convolution& problem);

/// The gradient of the bias.
Expected bias_gradient_oracle(const Convolution& problem);

}  // namespace convlab
