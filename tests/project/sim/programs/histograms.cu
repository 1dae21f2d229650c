// Byte histograms: global atomics, private shared bins, run aggregation and warp aggregation.
#include "check.h"

#define SIZE 5003
#define BINS 64

__global__ void histo_global(unsigned char* buffer, long size, unsigned int* histo) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  while (i < size) {
    atomicAdd(&histo[buffer[i] / 4], 1);
    i += blockDim.x * gridDim.x;
  }
}

__global__ void histo_shared(unsigned char* buffer, long size, unsigned int* histo) {
  __shared__ unsigned int temp[BINS];
  if (threadIdx.x < BINS) temp[threadIdx.x] = 0;
  __syncthreads();
  int first = threadIdx.x + blockIdx.x * blockDim.x;
  for (int i = first; i < size / 4; i += blockDim.x * gridDim.x) {
    uchar4 v = ((uchar4*)buffer)[i];
    atomicAdd(temp + (v.x >> 2), 1);
    atomicAdd(temp + (v.y >> 2), 1);
    atomicAdd(temp + (v.z >> 2), 1);
    atomicAdd(temp + (v.w >> 2), 1);
  }
  if (first < size % 4) atomicAdd(temp + buffer[size - 1 - first] / 4, 1);
  __syncthreads();
  if (threadIdx.x < BINS) atomicAdd(&histo[threadIdx.x], temp[threadIdx.x]);
}

__global__ void histo_runs(unsigned char* buffer, long size, unsigned int* histo) {
  long begin = (threadIdx.x + blockIdx.x * blockDim.x) * 11L;
  int bin = -1, run = 0;
  for (long i = begin; i < min(begin + 11, size); i++) {
    int next = __ldg(buffer + i) / 4;
    if (next != bin && run > 0) {
      atomicAdd(&histo[bin], run);
      run = 0;
    }
    bin = next;
    run++;
  }
  if (run > 0) atomicAdd(&histo[bin], run);
}

__global__ void histo_warp(unsigned char* buffer, long size, unsigned int* histo) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  unsigned int live = __ballot_sync(0xffffffff, i < size);
  if (i >= size) return;
  int bin = buffer[i] / 4;
  unsigned int peers = __match_any_sync(live, bin);
  if (threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(&histo[bin], __popc(peers));
}

static void verify(const char* name, unsigned int* dev_histo, const unsigned int* want) {
  unsigned int histo[BINS];
  CUDA_OK(cudaMemcpy(histo, dev_histo, sizeof(histo), cudaMemcpyDeviceToHost));
  EXPECT_SAME(name, histo, want, BINS);
  CUDA_OK(cudaMemset(dev_histo, 0, sizeof(histo)));
}

int main(void) {
  unsigned char buffer[SIZE], *dev_buffer;
  unsigned int want[BINS] = {0}, *dev_histo;
  for (int i = 0; i < SIZE; i++) {
    buffer[i] = (i / 3) * (i / 5) % 251;
    want[buffer[i] / 4]++;
  }
  CUDA_OK(cudaMalloc((void**)&dev_buffer, SIZE));
  CUDA_OK(cudaMalloc((void**)&dev_histo, sizeof(want)));
  CUDA_OK(cudaMemcpy(dev_buffer, buffer, SIZE, cudaMemcpyHostToDevice));
  CUDA_OK(cudaMemset(dev_histo, 0, sizeof(want)));
  histo_global<<<6, 100>>>(dev_buffer, SIZE, dev_histo);
  verify("global", dev_histo, want);
  histo_shared<<<3, 100>>>(dev_buffer, SIZE, dev_histo);
  verify("shared", dev_histo, want);
  histo_runs<<<5, 100>>>(dev_buffer, SIZE, dev_histo);
  verify("runs", dev_histo, want);
  histo_warp<<<(SIZE + 127) / 128, 128>>>(dev_buffer, SIZE, dev_histo);
  verify("warp", dev_histo, want);
  cudaFree(dev_buffer);
  cudaFree(dev_histo);
  return failures != 0;
}
