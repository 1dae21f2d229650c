// Sums by shared tree, warp shuffle, __syncwarp tail, last block and atomics.
#include <vector>

#include "check.h"

constexpr int kBlock = 128;

__global__ void sumTree(const int* in, int* out, int n) {
  extern __shared__ int sdata[];
  unsigned tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
  sdata[tid] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
    if (tid < s) sdata[tid] += sdata[tid + s];
    __syncthreads();
  }
  if (tid == 0) atomicAdd(out, sdata[0]);
}

__inline__ __device__ int warpSum(int v) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2) v += __shfl_down_sync(0xffffffff, v, offset);
  return v;
}

__device__ int blockSum(int v) {
  static __shared__ int perWarp[32];
  int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  v = warpSum(v);
  if (lane == 0) perWarp[warp] = v;
  __syncthreads();
  v = threadIdx.x < blockDim.x / warpSize ? perWarp[lane] : 0;
  return warp == 0 ? warpSum(v) : 0;
}

__global__ void sumShuffle(const int* __restrict__ in, int* out, int n) {
  int v = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) v += in[i];
  v = blockSum(v);
  if (threadIdx.x == 0) atomicAdd(out, v);
}

template <unsigned Size>
__global__ void __launch_bounds__(Size) sumWarpTail(const int* in, int* out, int n) {
  __shared__ int s[Size];
  int t = threadIdx.x, i = blockIdx.x * Size + t;
  int v = s[t] = i < n ? in[i] : 0;
  __syncthreads();
  if (t < 64) s[t] = v += s[t + 64];
  __syncthreads();
  if (t >= 32) return;
#pragma unroll
  for (int d = 32; d > 0; d /= 2) {
    v += s[t + d];
    __syncwarp();
    s[t] = v;
    __syncwarp();
  }
  if (t == 0) atomicAdd(out, v);
}

__device__ unsigned retired = 0;

__global__ void sumLastBlock(const int* in, volatile int* partial, int* out, int n) {
  __shared__ bool last;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = blockSum(i < n ? in[i] : 0);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = v;
    __threadfence();
    last = atomicInc(&retired, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (last) {
    v = blockSum(threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) *out = v;
  }
}

__global__ void sumAtomic(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(out, in[i]);
}

int main() {
  const int n = 3001, blocks = (n + kBlock - 1) / kBlock;
  std::vector<int> h(n);
  int want = 0;
  for (int i = 0; i < n; i++) want += h[i] = i * 37 % 101 - 40;
  int *in, *out, *partial, got[6];
  CUDA_OK(cudaMalloc(&in, n * sizeof(int)));
  CUDA_OK(cudaMalloc(&out, sizeof got));
  CUDA_OK(cudaMalloc(&partial, blocks * sizeof(int)));
  CUDA_OK(cudaMemcpy(in, h.data(), n * sizeof(int), cudaMemcpyHostToDevice));
  CUDA_OK(cudaMemset(out, 0, sizeof got));
  sumTree<<<blocks, kBlock, kBlock * sizeof(int)>>>(in, out, n);
  sumShuffle<<<5, 96>>>(in, out + 1, n);
  sumWarpTail<kBlock><<<blocks, kBlock>>>(in, out + 2, n);
  sumLastBlock<<<blocks, kBlock>>>(in, partial, out + 3, n);
  sumLastBlock<<<blocks, kBlock>>>(in, partial, out + 4, n);
  sumAtomic<<<blocks, kBlock>>>(in, out + 5, n);
  CUDA_OK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  const char* names[] = {"tree", "shuffle", "warp tail", "last block", "last block again", "atomic"};
  for (int k = 0; k < 6; k++) EXPECT(names[k], got[k] == want);
  cudaFree(in);
  cudaFree(out);
  cudaFree(partial);
  return failures != 0;
}
