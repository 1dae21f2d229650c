// Prefix sums: Kogge-Stone, Brent-Kung, a three-kernel hierarchy and a shuffle scan.
#include <numeric>
#include <vector>

#include "check.h"

#define SECTION 128

__global__ void kogge_stone(const float* X, float* Y, float* totals, unsigned int N) {
  __shared__ float a[SECTION], b[SECTION];
  float *src = a, *dst = b;
  unsigned int t = threadIdx.x, i = blockIdx.x * SECTION + t;
  src[t] = i < N ? X[i] : 0.0f;
  for (unsigned int stride = 1; stride < SECTION; stride *= 2) {
    __syncthreads();
    dst[t] = t >= stride ? src[t] + src[t - stride] : src[t];
    float* old = src;
    src = dst;
    dst = old;
  }
  if (i < N) Y[i] = src[t];
  if (totals != NULL && t == SECTION - 1) totals[blockIdx.x] = src[t];
}

__global__ void brent_kung(const float* X, float* Y, float* totals, unsigned int N) {
  __shared__ float XY[SECTION];
  unsigned int base = blockIdx.x * SECTION;
  for (int k = threadIdx.x; k < SECTION; k += blockDim.x) XY[k] = base + k < N ? X[base + k] : 0.0f;
  for (int stride = 1; stride < SECTION; stride *= 2) {
    __syncthreads();
    int k = (threadIdx.x + 1) * 2 * stride - 1;
    if (k < SECTION) XY[k] += XY[k - stride];
  }
  for (int stride = SECTION / 4; stride > 0; stride /= 2) {
    __syncthreads();
    int k = (threadIdx.x + 1) * 2 * stride - 1;
    if (k + stride < SECTION) XY[k + stride] += XY[k];
  }
  __syncthreads();
  for (int k = threadIdx.x; k < SECTION && base + k < N; k += blockDim.x) Y[base + k] = XY[k];
  if (threadIdx.x == 0) totals[blockIdx.x] = XY[SECTION - 1];
}

__global__ void shuffle_scan(const float* X, float* Y, float* totals, unsigned int N) {
  __shared__ float warp_total[SECTION / 32];
  unsigned int i = blockIdx.x * SECTION + threadIdx.x, lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  float v = i < N ? X[i] : 0.0f;
  for (int d = 1; d < 32; d <<= 1) {
    float below = __shfl_up_sync(~0u, v, d);
    if (lane >= d) v += below;
  }
  if (lane == 31) warp_total[warp] = v;
  __syncthreads();
  for (int w = 0; w < warp; w++) v += warp_total[w];
  if (i < N) Y[i] = v;
  if (threadIdx.x == SECTION - 1) totals[blockIdx.x] = v;
}

__global__ void add_offsets(float* Y, const float* totals, unsigned int N) {
  unsigned int i = (blockIdx.x + 1) * SECTION + threadIdx.x;
  if (i < N) Y[i] += totals[blockIdx.x];
}

int main() {
  const unsigned int N = 1777, blocks = (N + SECTION - 1) / SECTION, size = N * sizeof(float);
  std::vector<float> X_h(N), Y_h(N), want(N);
  for (unsigned int i = 0; i < N; i++) X_h[i] = i * 7 % 13;
  std::partial_sum(X_h.begin(), X_h.end(), want.begin());
  float *X_d, *Y_d, *S_d;
  CUDA_OK(cudaMalloc((void**)&X_d, size));
  CUDA_OK(cudaMalloc((void**)&Y_d, size));
  CUDA_OK(cudaMalloc((void**)&S_d, blocks * sizeof(float)));
  CUDA_OK(cudaMemcpy(X_d, X_h.data(), size, cudaMemcpyHostToDevice));
  struct {
    const char* name;
    void (*kernel)(const float*, float*, float*, unsigned int);
    int threads;
  } scans[] = {{"Kogge-Stone", kogge_stone, SECTION},
               {"Brent-Kung", brent_kung, SECTION / 2},
               {"shuffle", shuffle_scan, SECTION}};
  for (auto& scan : scans) {
    CUDA_OK(cudaMemset(Y_d, 0, size));
    scan.kernel<<<blocks, scan.threads>>>(X_d, Y_d, S_d, N);
    kogge_stone<<<1, SECTION>>>(S_d, S_d, NULL, blocks);
    add_offsets<<<blocks - 1, SECTION>>>(Y_d, S_d, N);
    CUDA_OK(cudaMemcpy(Y_h.data(), Y_d, size, cudaMemcpyDeviceToHost));
    EXPECT_SAME(scan.name, Y_h, want, N);
  }
  cudaFree(X_d);
  cudaFree(Y_d);
  cudaFree(S_d);
  return failures != 0;
}
