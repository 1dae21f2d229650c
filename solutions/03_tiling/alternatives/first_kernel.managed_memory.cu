// Managed memory held by smart pointers, and a grid of bounded size that strides over the outputs.
#include <algorithm>
#include <memory>

#include "03_tiling/tiling.hpp"

#define RETURN_IF_FAILED(call)              \
  do {                                      \
    const cudaError_t error = (call);       \
    if (error != cudaSuccess) return error; \
  } while (false)

namespace convlab::tiling {
namespace {

constexpr int block_size = 128;
constexpr int most_blocks = 64;

struct Free {
  void operator()(float* cells) const { cudaFree(cells); }
};
using Array = std::unique_ptr<float, Free>;

cudaError_t allocate(Array& array, int count) {
  float* cells = nullptr;
  RETURN_IF_FAILED(cudaMallocManaged(&cells, count * sizeof(float)));
  array.reset(cells);
  return cudaSuccess;
}

__global__ void convolve(const float* input, const float* filter, int S, float* output, int Q) {
  for (int q = blockIdx.x * blockDim.x + threadIdx.x; q < Q; q += gridDim.x * blockDim.x) {
    float sum = 0;
    for (int s = 0; s < S; ++s) sum = fmaf(input[q + s], filter[s], sum);
    output[q] = sum;
  }
}

}  // namespace

cudaError_t first_kernel(const float* input, int W, const float* filter, int S, float* output) {
  const int Q = W - S + 1;
  Array x, w, y;
  RETURN_IF_FAILED(allocate(x, W));
  RETURN_IF_FAILED(allocate(w, S));
  RETURN_IF_FAILED(allocate(y, Q));
  std::copy_n(input, W, x.get());
  std::copy_n(filter, S, w.get());

  const int blocks = std::min(ceil_div(Q, block_size), most_blocks);
  convolve<<<blocks, block_size>>>(x.get(), w.get(), S, y.get(), Q);
  RETURN_IF_FAILED(cudaGetLastError());
  RETURN_IF_FAILED(cudaDeviceSynchronize());
  std::copy_n(y.get(), Q, output);
  return cudaSuccess;
}

}  // namespace convlab::tiling
