// What the checks of this chapter share: data that halves can hold, and the errors that follow from the
// arithmetic.
#pragma once

#include "tests/09_tensor_cores/calls.hpp"
#include "tests/judge/kernel_check.hpp"

namespace convlab::tensor_cores {

// A tensor core drops the low bits of each term, and rounds each step's sum towards zero. On the GPU with the
// shortest steps and the fewest bits, the V100, that is at most 3 times the bound for a sum of floats.
inline constexpr double tensor_core_growth = 4;

// Makes the input and the filters multiples of 2⁻¹⁰, which halves hold exactly.
void round_to_halves(Convolution& problem);

// A Finish: one rounding to half.
void round_output(const Convolution& problem, double& value, double& limit);

// The outputs are shown in NCHW, so a verdict must say so.
void name_axes(Failure& failure, const std::vector<float>& actual, const Expected& expected);

// Sums that are kept in half.
Mistake half_sums();

// The same shapes, with C and K multiplied.
std::vector<ConvShape> widened(std::vector<ConvShape> shapes, int channels, int filters);

// A product as a layer of 1×1 filters: A is the filters, and B the input.
ConvShape product_shape(int rows, int columns, int depth);

// The check of a ProductCall.
KernelCheck product_check(const char* function, int step = 0);

// The outputs come from the tensor cores.
Means tensor_cores();

// No block has more shared memory.
Budget shared_bytes(long limit, const std::string& advice);

// Blocks load no more than tiles of 64×64 need.
Budget large_tiles();

// At least this share of the bytes that are loaded from global memory is in flight during products.
Budget overlapped(double share);

}  // namespace convlab::tensor_cores
