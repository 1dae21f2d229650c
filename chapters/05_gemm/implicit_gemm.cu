// The product with an unrolled image that is never made.
// Lesson: chapters/05_gemm/README.md, "Without the matrix".
#include "05_gemm/device_gemm.hpp"

namespace convlab::gemm {
namespace {

constexpr int side = 16;  // Of a block, and of its tiles.

__global__ void convolve(const float* input, const float* filter, const float* bias, Layer layer,
                         float* output) {
  // TODO: shared_gemm, with the filters for A. To load an element of B, work out which cell of the input
  //       im2col would have put there.
  todo();
}

}  // namespace

void implicit_gemm(const float* input, const float* filter, const float* bias, Layer layer, float* output) {
  // All the images' outputs stand side by side, as the columns of one matrix.
  const dim3 grid(ceil_div(layer.N * layer.P * layer.Q, side), ceil_div(layer.K, side));
  convolve<<<grid, dim3(side, side)>>>(input, filter, bias, layer, output);
}

}  // namespace convlab::gemm
