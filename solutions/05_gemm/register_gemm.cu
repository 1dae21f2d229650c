// A matrix product in register tiles.
#include "05_gemm/device_gemm.hpp"

namespace convlab::gemm {
namespace {

constexpr int side = 128;  // Of a block's tile of C.
constexpr int depth = 8;   // The steps along k that shared memory holds.
constexpr int threads = 256;
// A thread makes a 4×4 square in each quarter of the tile, so that neighbours read neighbouring float4s.
constexpr int quarter = side / 2;
// Pairs of threads store A's tile four rows apart. This puts them in different banks.
constexpr int a_pitch = side + 4;

// Four neighbours in a row, from a column that is a multiple of 4, with zeros outside the matrix.
__device__ float4 load_four(Matrix<const float> matrix, int row, int column) {
  const int count = row < matrix.rows ? matrix.columns - column : 0;
  const float* cells = matrix.data + row * matrix.ld + column;
  if (count >= 4 && matrix.ld % 4 == 0) return *reinterpret_cast<const float4*>(cells);
  return {count > 0 ? cells[0] : 0, count > 1 ? cells[1] : 0, count > 2 ? cells[2] : 0,
          count > 3 ? cells[3] : 0};
}

__device__ void store_four(Matrix<float> matrix, int row, int column, const float* values) {
  const int count = row < matrix.rows ? matrix.columns - column : 0;
  float* cells = matrix.data + row * matrix.ld + column;
  if (count >= 4 && matrix.ld % 4 == 0) {
    *reinterpret_cast<float4*>(cells) = make_float4(values[0], values[1], values[2], values[3]);
    return;
  }
#pragma unroll
  for (int j = 0; j < 4; ++j) {
    if (j < count) cells[j] = values[j];
  }
}

// A thread's eight cells of one row of a tile.
__device__ void read_eight(const float* row, float (&cells)[8]) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const float4 four = *reinterpret_cast<const float4*>(row + half * quarter);
    cells[4 * half] = four.x;
    cells[4 * half + 1] = four.y;
    cells[4 * half + 2] = four.z;
    cells[4 * half + 3] = four.w;
  }
}

// Two blocks fit a multiprocessor, so that one computes while the other waits at a barrier.
__global__ void __launch_bounds__(threads, 2)
    multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  // Two pairs of tiles take turns, so one barrier a step is enough. A's is transposed.
  __shared__ __align__(16) float a_tiles[2][depth][a_pitch];
  __shared__ __align__(16) float b_tiles[2][depth][side];
  const int thread = threadIdx.x;
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;

  // The four cells of each tile that this thread loads.
  const int a_row = thread / 2;
  const int a_k = thread % 2 * 4;
  const int b_k = thread / 32;
  const int b_column = thread % 32 * 4;
  float4 next_a = load_four(a, top + a_row, a_k);
  float4 next_b = load_four(b, b_k, left + b_column);

  // A warp is 4 rows of 8 squares, so it reads few different float4s of either tile.
  const int y = (thread / 64 * 4 + thread % 32 / 8) * 4;
  const int x = (thread / 32 % 2 * 8 + thread % 8) * 4;
  float sums[8][8] = {};
  for (int first = 0, turn = 0; first < a.columns; first += depth, turn ^= 1) {
    a_tiles[turn][a_k][a_row] = next_a.x;
    a_tiles[turn][a_k + 1][a_row] = next_a.y;
    a_tiles[turn][a_k + 2][a_row] = next_a.z;
    a_tiles[turn][a_k + 3][a_row] = next_a.w;
    *reinterpret_cast<float4*>(&b_tiles[turn][b_k][b_column]) = next_b;
    __syncthreads();  // The tiles are whole.

    // The next tiles travel from memory while these are being used.
    next_a = load_four(a, top + a_row, first + depth + a_k);
    next_b = load_four(b, first + depth + b_k, left + b_column);
#pragma unroll
    for (int k = 0; k < depth; ++k) {
      float a_cells[8];
      float b_cells[8];
      read_eight(&a_tiles[turn][k][y], a_cells);
      read_eight(&b_tiles[turn][k][x], b_cells);
#pragma unroll
      for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) sums[i][j] += a_cells[i] * b_cells[j];
      }
    }
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const int row = top + i / 4 * quarter + y + i % 4;
    store_four(c, row, left + x, &sums[i][0]);
    store_four(c, row, left + quarter + x, &sums[i][4]);
  }
}

}  // namespace

void register_gemm(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  const dim3 grid(ceil_div(c.columns, side), ceil_div(c.rows, side));
  multiply<<<grid, threads>>>(a, b, c);
}

}  // namespace convlab::gemm
