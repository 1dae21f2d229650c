// Stencils in one, two and three dimensions, with constant coefficients and pitched memory.
#include "check.h"

constexpr int R = 3, N = 333, W = 37, H = 21, D = 9;
__constant__ float taps[2 * R + 1];
__constant__ float filter[3][3] = {{1, 2, 3}, {-1, 4, 0}, {2, -2, 1}};

__global__ void stencil1d(const float* in, float* out) {
  __shared__ float s[64 + 2 * R];
  int t = threadIdx.x, g = blockIdx.x * 64 + t;
  s[t + R] = g < N ? in[g] : 0;
  if (t < R) {
    s[t] = g >= R ? in[g - R] : 0;
    s[t + R + 64] = g + 64 < N ? in[g + 64] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * R; k++) sum += taps[k] * s[t + k];
  if (g < N) out[g] = sum;
}

__global__ void stencil2d(const float* in, float* out, size_t pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= W || y >= H) return;
  float sum = 0;
  for (int j = 0; j < 3; j++) {
    const float* row = (const float*)((const char*)in + min(max(y + j - 1, 0), H - 1) * pitch);
    for (int i = 0; i < 3; i++) sum += filter[j][i] * row[(x + i - 1 + W) % W];
  }
  out[y * W + x] = sum;
}

__device__ float& at(cudaPitchedPtr p, int x, int y, int z) {
  return ((float*)((char*)p.ptr + (z * p.ysize + y) * p.pitch))[x];
}

__global__ void stencil3d(cudaPitchedPtr u, float* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= W || y >= H || z >= D) return;
  float v = at(u, x, y, z);
  if (x > 0 && y > 0 && z > 0) v -= at(u, x - 1, y, z) + 2 * at(u, x, y - 1, z) + 3 * at(u, x, y, z - 1);
  out[(z * H + y) * W + x] = v;
}

static float src[W * H * D], got[W * H * D], want[W * H * D];

int main() {
  for (int i = 0; i < W * H * D; i++) src[i] = i * 29 % 17;
  float *line, *image, *out;
  CUDA_OK(cudaMalloc(&out, sizeof got));

  const float h_taps[] = {1, -2, 3, 5, 4, -1, 2};
  CUDA_OK(cudaMemcpyToSymbol(taps, h_taps, sizeof h_taps));
  CUDA_OK(cudaMalloc(&line, N * sizeof(float)));
  CUDA_OK(cudaMemcpy(line, src, N * sizeof(float), cudaMemcpyHostToDevice));
  stencil1d<<<(N + 63) / 64, 64>>>(line, out);
  CUDA_OK(cudaMemcpy(got, out, N * sizeof(float), cudaMemcpyDeviceToHost));
  for (int i = 0; i < N; i++)
    for (int k = -R; k <= R; k++)
      if (i + k >= 0 && i + k < N) want[i] += h_taps[k + R] * src[i + k];
  EXPECT_SAME("1D", got, want, N);

  size_t pitch, row = W * sizeof(float);
  const float h_filter[] = {1, 2, 3, -1, 4, 0, 2, -2, 1};
  CUDA_OK(cudaMallocPitch(&image, &pitch, row, H));
  CUDA_OK(cudaMemcpy2D(image, pitch, src, row, row, H, cudaMemcpyHostToDevice));
  stencil2d<<<dim3(3, 3), dim3(16, 8)>>>(image, out, pitch);
  CUDA_OK(cudaMemcpy(got, out, row * H, cudaMemcpyDeviceToHost));
  for (int i = 0; i < W * H; i++) {
    want[i] = 0;
    for (int k = 0; k < 9; k++) {
      int y = i / W + k / 3 - 1, x = (i % W + k % 3 - 1 + W) % W;
      want[i] += h_filter[k] * src[(y < 0 ? 0 : y == H ? H - 1 : y) * W + x];
    }
  }
  EXPECT_SAME("2D", got, want, W * H);

  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(row, H, D);
  copy.srcPtr = make_cudaPitchedPtr(src, row, W, H);
  copy.kind = cudaMemcpyHostToDevice;
  CUDA_OK(cudaMalloc3D(&copy.dstPtr, copy.extent));
  CUDA_OK(cudaMemcpy3D(&copy));
  stencil3d<<<dim3(5, 6, 3), dim3(8, 4, 4)>>>(copy.dstPtr, out);
  CUDA_OK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  for (int i = 0; i < W * H * D; i++) {
    want[i] = src[i];
    if (i % W && i / W % H && i >= W * H) want[i] -= src[i - 1] + 2 * src[i - W] + 3 * src[i - W * H];
  }
  EXPECT_SAME("3D", got, want, W * H * D);

  cudaFree(line);
  cudaFree(image);
  cudaFree(copy.dstPtr.ptr);
  cudaFree(out);
  return failures != 0;
}
