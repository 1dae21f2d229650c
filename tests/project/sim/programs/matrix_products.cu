// Matrix products in float and double: naive, shared tiles and register tiles with float4.
#include <vector>

#include "check.h"

constexpr int M = 45, N = 52, K = 27;

template <typename T>
__global__ void naive(const T* A, const T* B, T* C) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < M && col < N) {
    T sum{};
    for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + col];
    C[row * N + col] = sum;
  }
}

template <typename T, int Tile>
__global__ void tiled(const T* A, const T* B, T* C) {
  extern __shared__ __align__(16) unsigned char bytes[];
  auto As = reinterpret_cast<T(*)[Tile]>(bytes);
  auto Bs = As + Tile;
  const int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * Tile + ty, col = blockIdx.x * Tile + tx;
  T sum{};
  for (int k0 = 0; k0 < K; k0 += Tile) {
    As[ty][tx] = row < M && k0 + tx < K ? A[row * K + k0 + tx] : T{};
    Bs[ty][tx] = col < N && k0 + ty < K ? B[(k0 + ty) * N + col] : T{};
    __syncthreads();
    for (int k = 0; k < Tile; ++k) sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  if (row < M && col < N) C[row * N + col] = sum;
}

// 64 threads compute a 32 x 32 tile, 4 x 4 each. N must be a multiple of 4.
__global__ void registerTiled(const float* __restrict__ A, const float* __restrict__ B,
                              float* __restrict__ C) {
  __shared__ __align__(16) float As[8][32];
  __shared__ float4 Bs[8][8];
  const int tx = threadIdx.x % 8, ty = threadIdx.x / 8;
  const int row = blockIdx.y * 32 + ty * 4, col = blockIdx.x * 32 + tx * 4;
  float4 acc[4] = {};
  for (int k0 = 0; k0 < K; k0 += 8) {
    for (int i = 0; i < 4; ++i)
      As[tx][ty * 4 + i] = row + i < M && k0 + tx < K ? A[(row + i) * K + k0 + tx] : 0.f;
    Bs[ty][tx] = col < N && k0 + ty < K ? *reinterpret_cast<const float4*>(B + (k0 + ty) * N + col)
                                        : make_float4(0, 0, 0, 0);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      alignas(16) float a[4];
      *reinterpret_cast<float4*>(a) = *reinterpret_cast<float4*>(&As[k][ty * 4]);
      const float4 b = Bs[k][tx];
      for (int i = 0; i < 4; ++i) {
        acc[i].x += a[i] * b.x;
        acc[i].y += a[i] * b.y;
        acc[i].z = fmaf(a[i], b.z, acc[i].z);
        acc[i].w = fmaf(a[i], b.w, acc[i].w);
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    if (row + i < M && col < N) reinterpret_cast<float4*>(C)[((row + i) * N + col) / 4] = acc[i];
}

template <typename T>
void run(const char* name, void (*kernel)(const T*, const T*, T*), dim3 grid, dim3 block, size_t shared = 0) {
  std::vector<T> a(M * K), b(K * N), c(M * N), want(M * N);
  for (int i = 0; i < M * K; ++i) a[i] = T(i % 19 - 9) / 7;
  for (int i = 0; i < K * N; ++i) b[i] = T(i % 23 - 11) / 9;
  for (int i = 0; i < M * N; ++i)
    for (int k = 0; k < K; ++k) want[i] += a[i / N * K + k] * b[k * N + i % N];
  T *A, *B, *C;
  CUDA_OK(cudaMalloc(&A, a.size() * sizeof(T)));
  CUDA_OK(cudaMalloc(&B, b.size() * sizeof(T)));
  CUDA_OK(cudaMalloc(&C, c.size() * sizeof(T)));
  CUDA_OK(cudaMemcpy(A, a.data(), a.size() * sizeof(T), cudaMemcpyDefault));
  CUDA_OK(cudaMemcpy(B, b.data(), b.size() * sizeof(T), cudaMemcpyDefault));
  kernel<<<grid, block, shared>>>(A, B, C);
  CUDA_OK(cudaMemcpy(c.data(), C, c.size() * sizeof(T), cudaMemcpyDefault));
  EXPECT_NEAR(name, c, want, c.size(), sizeof(T) == 4 ? 1e-5 : 1e-13);
  for (T* p : {A, B, C}) CUDA_OK(cudaFree(p));
}

int main() {
  run<float>("naive float", naive<float>, {4, 3}, {16, 16});
  run<double>("naive double", naive<double>, {4, 3}, {16, 16});
  run<float>("tiled float", tiled<float, 16>, {4, 3}, {16, 16}, 2 * 16 * 16 * sizeof(float));
  run<double>("tiled double", tiled<double, 8>, {7, 6}, {8, 8}, 2 * 8 * 8 * sizeof(double));
  run<float>("register tiles", registerTiled, {2, 2}, 64);
  return failures != 0;
}
