// A convolution's sizes, as a kernel takes them.
#pragma once

#include "05_gemm/device_gemm.hpp"
#include "tensor/view.hpp"

namespace convlab::gemm {

inline Layer layer_of(Extents<5> input, Extents<5> filter, Extents<5> output, Window3 window) {
  const auto [N, C, D, H, W] = input;
  return {N, C, H, W, filter[0], filter[3], filter[4], output[3], output[4], {window.rows, window.cols}};
}

}  // namespace convlab::gemm
