// A's tile is not transposed: each float4 runs along k, and a thread's 8×4 outputs lie apart.
#include "05_gemm/device_gemm.hpp"

namespace convlab::gemm {
namespace {

constexpr int side = 64;     // Of a block's tile of C.
constexpr int depth = 16;    // The steps along k that shared memory holds.
constexpr int own_rows = 8;  // Of a thread's outputs.
constexpr int own_columns = 4;
constexpr int threads_down = side / own_rows;
constexpr int threads_across = side / own_columns;
constexpr int threads = threads_down * threads_across;
constexpr int pitch = depth + 4;  // The spare float4 spreads neighbouring rows over the banks.

__device__ float cell_or_zero(Matrix<const float> matrix, int row, int column) {
  return row < matrix.rows && column < matrix.columns ? matrix.data[row * matrix.ld + column] : 0.0F;
}

__global__ void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  // In both tiles k is the inner axis, so here it is B that is turned.
  __shared__ __align__(16) float a_tile[side][pitch];
  __shared__ __align__(16) float b_tile[side][pitch];
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;

  float sums[own_rows][own_columns] = {};
  for (int start = 0; start < a.columns; start += depth) {
    for (int cell = threadIdx.y * threads_across + threadIdx.x; cell < side * depth; cell += threads) {
      a_tile[cell / depth][cell % depth] = cell_or_zero(a, top + cell / depth, start + cell % depth);
      b_tile[cell % side][cell / side] = cell_or_zero(b, start + cell / side, left + cell % side);
    }
    __syncthreads();
    for (int step = 0; step < depth; step += 4) {
      float4 from_b[own_columns];
      for (int j = 0; j < own_columns; ++j)
        from_b[j] = *reinterpret_cast<const float4*>(&b_tile[j * threads_across + threadIdx.x][step]);
      for (int i = 0; i < own_rows; ++i) {
        const float4 from_a = *reinterpret_cast<const float4*>(&a_tile[i * threads_down + threadIdx.y][step]);
        for (int j = 0; j < own_columns; ++j)
          sums[i][j] += from_a.x * from_b[j].x + from_a.y * from_b[j].y + from_a.z * from_b[j].z +
                        from_a.w * from_b[j].w;
      }
    }
    __syncthreads();
  }

  // Neighbouring threads own neighbouring columns, so that the stores coalesce.
  for (int i = 0; i < own_rows; ++i) {
    for (int j = 0; j < own_columns; ++j) {
      const int row = top + i * threads_down + threadIdx.y;
      const int column = left + j * threads_across + threadIdx.x;
      if (row < c.rows && column < c.columns) c.data[row * c.ld + column] = sums[i][j];
    }
  }
}

}  // namespace

void register_gemm(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  const dim3 grid(ceil_div(c.columns, side), ceil_div(c.rows, side));
  multiply<<<grid, dim3(threads_across, threads_down)>>>(a, b, c);
}

}  // namespace convlab::gemm
