// Each warp sums by shuffles, and thread 0 adds up the warps' sums for the block's one atomic.
#include "07_backprop/device_backprop.hpp"

namespace convlab::backprop {
namespace {

constexpr int threads = 128;          // In a block.
constexpr int block_products = 2048;  // A block's share of one weight's sum.

__global__ void add_products(const float* input, const float* output_gradient, Layer layer,
                             float* filter_gradient) {
  __shared__ float warp_sums[threads / 32];
  const auto [N, C, H, W, K, R, S, P, Q, window] = layer;
  const int weight = blockIdx.x;
  const int s = weight % S, r = weight / S % R, c = weight / (S * R) % C, k = weight / (S * R * C);
  const int begin = blockIdx.y * block_products;
  const int end = min(begin + block_products, N * P * Q);
  float sum = 0;
  for (int i = begin + threadIdx.x; i < end; i += threads) {
    const int q = i % Q, p = i / Q % P, n = i / (P * Q);
    const int h = p * window.rows.stride + r * window.rows.dilation - window.rows.pad_before;
    const int w = q * window.cols.stride + s * window.cols.dilation - window.cols.pad_before;
    if (h < 0 || h >= H || w < 0 || w >= W) continue;
    sum += input[((n * C + c) * H + h) * W + w] * output_gradient[((n * K + k) * P + p) * Q + q];
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int warp = 1; warp < threads / 32; ++warp) sum += warp_sums[warp];
    atomicAdd(&filter_gradient[weight], sum);
  }
}

}  // namespace

void backward_cuda(const float* input, const float* output_gradient, Layer layer, float* filter_gradient) {
  const int weights = layer.K * layer.C * layer.R * layer.S;
  cudaMemset(filter_gradient, 0, weights * sizeof(float));
  const dim3 grid(weights, ceil_div(layer.N * layer.P * layer.Q, block_products));
  add_products<<<grid, threads>>>(input, output_gradient, layer, filter_gradient);
}

}  // namespace convlab::backprop
