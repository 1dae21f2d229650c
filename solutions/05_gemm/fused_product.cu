// Both products, for every slice, in one kernel.
#include "05_gemm/device_gemm.hpp"

namespace convlab::gemm {
namespace {

// A block's tile, which it makes in every slice.
constexpr int tile_rows = 32;
constexpr int tile_columns = 128;
// A thread makes 4×4 outputs, a block's width and height apart, so that a warp's stores are neighbours.
constexpr int own = 4;
constexpr int width = tile_columns / own;
constexpr int height = tile_rows / own;

__global__ void multiply(const float* M, const float* P, const float* N, int m, int n, int p, float* A) {
  __shared__ float m_tile[tile_rows][most_slices];
  __shared__ float n_tile[most_slices][tile_columns];
  __shared__ float slice[most_slices * most_slices];
  __shared__ float m_by_slice[tile_rows][most_slices];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int thread = y * width + x;
  const int top = blockIdx.y * tile_rows;
  const int left = blockIdx.x * tile_columns;

  // These are all the reads of M and N, for every slice.
  for (int cell = thread; cell < tile_rows * p; cell += width * height)
    m_tile[cell / p][cell % p] = top + cell / p < m ? M[top * p + cell] : 0;
  for (int k = y; k < p; k += height) {
    for (int j = x; j < tile_columns; j += width) n_tile[k][j] = left + j < n ? N[k * n + left + j] : 0;
  }

  for (int i = 0; i < p; ++i) {
    for (int cell = thread; cell < p * p; cell += width * height) slice[cell] = P[i * p * p + cell];
    __syncthreads();  // The slice is whole, and all have finished with the last m_by_slice.
    for (int cell = thread; cell < tile_rows * p; cell += width * height) {
      float sum = 0;
      for (int k = 0; k < p; ++k) sum += m_tile[cell / p][k] * slice[k * p + cell % p];
      m_by_slice[cell / p][cell % p] = sum;
    }
    __syncthreads();  // m_by_slice is whole, and all have finished with the slice.

    float sums[own][own] = {};
    for (int k = 0; k < p; ++k) {
      float n_cells[own];
#pragma unroll
      for (int s = 0; s < own; ++s) n_cells[s] = n_tile[k][x + s * width];
#pragma unroll
      for (int r = 0; r < own; ++r) {
        const float m_cell = m_by_slice[y + r * height][k];
#pragma unroll
        for (int s = 0; s < own; ++s) sums[r][s] += m_cell * n_cells[s];
      }
    }
#pragma unroll
    for (int r = 0; r < own; ++r) {
#pragma unroll
      for (int s = 0; s < own; ++s) {
        const int row = top + y + r * height;
        const int column = left + x + s * width;
        if (row < m && column < n) A[(i * m + row) * n + column] = sums[r][s];
      }
    }
  }
}

}  // namespace

void fused_product(const float* M, const float* P, const float* N, int m, int n, int p, float* A) {
  const dim3 grid(ceil_div(n, tile_columns), ceil_div(m, tile_rows));
  multiply<<<grid, dim3(width, height)>>>(M, P, N, m, n, p, A);
}

}  // namespace convlab::gemm
