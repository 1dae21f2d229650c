// Checks a matrix product, as the convolution with 1×1 filters that it is.
#pragma once

#include "tests/judge/kernel_check.hpp"

namespace convlab::gemm {

// What the adapter of a product offers. One on the CPU returns an empty DeviceRun.
using Product = DeviceRun(View<const float, 2> a, View<const float, 2> b, View<float, 2> c,
                          RunOptions options);

// m×k times k×n.
ConvShape product(int m, int n, int k);

// From one element up to several tiles along each axis in turn. `longest` is past any tile's side.
std::vector<ConvShape> ragged_products(int longest);

// The first two axes of a problem's filter, input and output are A, B and C.
template <class T>
View<T, 2> as_left(View<T, 5> filter) {
  return {filter.data(), {filter.extent(0), filter.extent(1)}};
}

template <class T>
View<T, 2> as_right(View<T, 5> input_or_output) {
  return {input_or_output.data(), {input_or_output.extent(1), input_or_output.extent(4)}};
}

// How to see a product's arrays, and its known mistakes.
ConvCheck product_values();

// The check of a Product on dense matrices.
KernelCheck matrix_check(const char* function);

// Runs the shapes dense, and then with rows that lie apart. A failure names the matrix that is to blame.
std::optional<Failure> run_with_gaps(const KernelCheck& dense, const char* function,
                                     const std::vector<ConvShape>& shapes);

}  // namespace convlab::gemm
