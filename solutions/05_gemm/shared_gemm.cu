// A matrix product in shared tiles.
#include "05_gemm/device_gemm.hpp"

namespace convlab::gemm {
namespace {

constexpr int side = 16;  // Of a block, and of its tiles.

// An element, or 0 outside the matrix.
__device__ float cell(Matrix<const float> matrix, int row, int column) {
  return row < matrix.rows && column < matrix.columns ? matrix.data[row * matrix.ld + column] : 0;
}

__global__ void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  __shared__ float a_tile[side][side];
  __shared__ float b_tile[side][side];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int i = blockIdx.y * side + y;
  const int j = blockIdx.x * side + x;

  float sum = 0;
  for (int first = 0; first < a.columns; first += side) {
    // x runs along the rows of both. Every block meets the ragged end of k, and zeros there add nothing.
    a_tile[y][x] = cell(a, i, first + x);
    b_tile[y][x] = cell(b, first + y, j);
    __syncthreads();  // The tiles are whole.
    for (int k = 0; k < side; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();  // All have read them before anyone loads the next.
  }
  if (i < c.rows && j < c.columns) c.data[i * c.ld + j] = sum;
}

}  // namespace

void shared_gemm(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  const dim3 grid(ceil_div(c.columns, side), ceil_div(c.rows, side));
  multiply<<<grid, dim3(side, side)>>>(a, b, c);
}

}  // namespace convlab::gemm
