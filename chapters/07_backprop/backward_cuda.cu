// The filter's gradient on a GPU. Lesson: chapters/07_backprop/README.md, "Many threads, one sum".
#include "07_backprop/device_backprop.hpp"

namespace convlab::backprop {
namespace {

constexpr int threads = 128;          // In a block.
constexpr int block_products = 2048;  // A block's share of one weight's sum.

// Block (x, y) works on weight x, and on the products from y * block_products on.
__global__ void add_products(const float* input, const float* output_gradient, Layer layer,
                             float* filter_gradient) {
  // TODO: each thread sums a few products. The block then sums its threads' sums, and one thread adds the
  //       result to the weight's gradient.
  todo();
}

}  // namespace

void backward_cuda(const float* input, const float* output_gradient, Layer layer, float* filter_gradient) {
  const int weights = layer.K * layer.C * layer.R * layer.S;
  // TODO: the blocks will add to filter_gradient, so something must happen to it first.
  const dim3 grid(weights, ceil_div(layer.N * layer.P * layer.Q, block_products));
  add_products<<<grid, threads>>>(input, output_gradient, layer, filter_gradient);
}

}  // namespace convlab::backprop
