// Marching along z, with the sums in registers.
#include "03_tiling/tiling.hpp"

namespace convlab::tiling {
namespace {

constexpr int tile_width = 64;
constexpr int tile_height = 16;
constexpr int tile_depth = 32;
// A thread makes this many neighbouring rows, so that they share its reads along y too.
constexpr int rows = 4;
constexpr int threads = tile_width * tile_height / rows;

constexpr int pitch = tile_width + 2;
constexpr int plane_cells = (tile_height + 2) * pitch;
constexpr int passes = ceil_div(plane_cells, threads);

__constant__ float taps[3][3][3];

// Adds a thread's patch of one plane to its sums. Tap plane t serves the output that is 1 - t planes ahead.
__device__ void add_plane(const float* patch, float (&sums)[3][rows]) {
#pragma unroll
  for (int h = 0; h < rows + 2; ++h) {
#pragma unroll
    for (int s = 0; s < 3; ++s) {
      const float value = patch[h * pitch + s];
#pragma unroll
      for (int row = max(0, h - 2); row <= min(h, rows - 1); ++row) {
#pragma unroll
        for (int t = 0; t < 3; ++t) sums[t][row] += value * taps[t][h - row][s];
      }
    }
  }
}

__global__ void __launch_bounds__(threads)
    convolve(const float* __restrict__ input, Volume size, float* __restrict__ output) {
  // Two planes take turns, so one barrier a step is enough: a plane is overwritten two barriers after its
  // reads.
  __shared__ float planes[2][passes * threads];
  const int thread = threadIdx.y * tile_width + threadIdx.x;
  const int z0 = blockIdx.z * tile_depth;
  const int y0 = blockIdx.y * tile_height;
  const int x0 = blockIdx.x * tile_width;
  const int z_end = min(z0 + tile_depth, size.D);

  // This thread loads the same cells of every plane, so it finds them once. -1 is outside the input.
  int offsets[passes];
#pragma unroll
  for (int pass = 0; pass < passes; ++pass) {
    const int i = pass * threads + thread;
    const int y = y0 - 1 + i / pitch;
    const int x = x0 - 1 + i % pitch;
    offsets[pass] = i < plane_cells && y >= 0 && y < size.H && x >= 0 && x < size.W ? y * size.W + x : -1;
  }
  float fetched[passes];
  const auto fetch = [&](int z) {
#pragma unroll
    for (int pass = 0; pass < passes; ++pass) {
      fetched[pass] =
          z >= 0 && z < size.D && offsets[pass] >= 0 ? input[z * size.H * size.W + offsets[pass]] : 0;
    }
  };

  const int x = x0 + threadIdx.x;
  const int top = y0 + threadIdx.y * rows;
  const bool has_outputs = x < size.W && top < size.H;
  float sums[3][rows] = {};  // For the planes z + 1, z and z - 1.
  fetch(z0 - 1);
  for (int z = z0 - 1; z <= z_end; ++z) {
    float* plane = planes[z & 1];
#pragma unroll
    for (int pass = 0; pass < passes; ++pass) plane[pass * threads + thread] = fetched[pass];
    __syncthreads();  // The plane is whole.

    // The next plane travels from memory while this one is being used.
    if (z < z_end) fetch(z + 1);
    if (!has_outputs) continue;
    add_plane(&plane[threadIdx.y * rows * pitch + threadIdx.x], sums);

#pragma unroll
    for (int row = 0; row < rows; ++row) {
      // The plane behind has now met all three of its inputs' planes.
      if (z > z0 && top + row < size.H) output[((z - 1) * size.H + top + row) * size.W + x] = sums[2][row];
      sums[2][row] = sums[1][row];
      sums[1][row] = sums[0][row];
      sums[0][row] = 0;
    }
  }
}

}  // namespace

void register_tile(const float* input, Volume size, const float* filter, float* output) {
  cudaMemcpyToSymbol(taps, filter, sizeof taps);
  const dim3 grid(ceil_div(size.W, tile_width), ceil_div(size.H, tile_height), ceil_div(size.D, tile_depth));
  convolve<<<grid, dim3(tile_width, tile_height / rows)>>>(input, size, output);
}

}  // namespace convlab::tiling
