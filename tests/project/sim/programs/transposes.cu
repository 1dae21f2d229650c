// Matrix transposes: naive, tiled with and without padding, swizzled and in place.
#include <vector>

#include "check.h"

const int TILE = 32;
const int ROWS = 8;

__global__ void transposeNaive(float* odata, const float* idata, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) odata[x * height + y] = idata[y * width + x];
}

template <int Pad, bool Swizzle>
__global__ void transposeTiled(float* odata, const float* idata, int width, int height) {
  __shared__ float tile[TILE][TILE + Pad];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE;
  for (int r = threadIdx.y; r < TILE; r += ROWS)
    if (x < width && y + r < height)
      tile[r][Swizzle ? threadIdx.x ^ r : threadIdx.x] = idata[(y + r) * width + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE;
  for (int r = threadIdx.y; r < TILE; r += ROWS)
    if (x < height && y + r < width)
      odata[(y + r) * height + x] = tile[threadIdx.x][Swizzle ? threadIdx.x ^ r : r];
}

__global__ void transposeInPlace(float* data, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= x) return;
  float upper = data[y * n + x];
  data[y * n + x] = data[x * n + y];
  data[x * n + y] = upper;
}

void verify(const char* name, float* d_out, int width, int height) {
  std::vector<float> got(width * height), gold(width * height);
  for (int i = 0; i < width * height; i++) gold[i % width * height + i / width] = i;
  CUDA_OK(cudaGetLastError());
  CUDA_OK(cudaMemcpy(got.data(), d_out, got.size() * sizeof(float), cudaMemcpyDeviceToHost));
  EXPECT_SAME(name, got, gold, got.size());
  CUDA_OK(cudaMemset(d_out, 0, got.size() * sizeof(float)));
}

int main() {
  const int nx = 75, ny = 43, bytes = nx * ny * sizeof(float);
  std::vector<float> h_in(nx * ny);
  for (int i = 0; i < nx * ny; i++) h_in[i] = i;
  float *d_in, *d_out;
  CUDA_OK(cudaMalloc(&d_in, bytes));
  CUDA_OK(cudaMalloc(&d_out, bytes));
  CUDA_OK(cudaMemcpy(d_in, h_in.data(), bytes, cudaMemcpyHostToDevice));

  dim3 grid((nx + TILE - 1) / TILE, (ny + TILE - 1) / TILE), block(TILE, ROWS);
  transposeNaive<<<dim3(6, 7), dim3(13, 7)>>>(d_out, d_in, nx, ny);
  verify("naive", d_out, nx, ny);
  transposeTiled<0, false><<<grid, block>>>(d_out, d_in, nx, ny);
  verify("tiled", d_out, nx, ny);
  transposeTiled<1, false><<<grid, block>>>(d_out, d_in, nx, ny);
  verify("padded", d_out, nx, ny);
  transposeTiled<0, true><<<grid, block>>>(d_out, d_in, nx, ny);
  verify("swizzled", d_out, nx, ny);
  transposeInPlace<<<dim3(3, 3), dim3(16, 16)>>>(d_in, ny);
  verify("in place", d_in, ny, ny);

  CUDA_OK(cudaFree(d_in));
  CUDA_OK(cudaFree(d_out));
  return failures != 0;
}
