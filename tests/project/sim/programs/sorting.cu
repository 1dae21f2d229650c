// Sorts: bitonic in global memory and in a warp, odd-even with block votes, and radix with ballots.
#include <algorithm>
#include <climits>
#include <vector>

#include "check.h"

#define FULL_MASK 0xffffffffu

__global__ void bitonicStep(unsigned* keys, int j, int k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ j;
  if (partner < i) return;
  unsigned a = keys[i], b = keys[partner];
  if ((a > b) == ((i & k) == 0)) {
    keys[i] = b;
    keys[partner] = a;
  }
}

__global__ void warpBitonic(unsigned* keys, int n) {
  int lane = threadIdx.x;
  unsigned v = lane < n ? keys[lane] : UINT_MAX;
  for (int k = 2; k <= 32; k *= 2)
    for (int j = k / 2; j > 0; j /= 2) {
      unsigned other = __shfl_xor_sync(FULL_MASK, v, j);
      v = !(lane & k) == !(lane & j) ? min(v, other) : max(v, other);
    }
  bool ordered = __shfl_up_sync(FULL_MASK, v, 1) <= v;
  if (__all_sync(FULL_MASK, ordered) && lane < n) keys[lane] = v;
}

__global__ void oddEven(unsigned* keys, int n) {
  int swapped;
  do {
    swapped = 0;
    for (int phase = 0; phase < 2; phase++) {
      int i = 2 * threadIdx.x + phase;
      if (i + 1 < n && keys[i] > keys[i + 1]) {
        unsigned t = keys[i];
        keys[i] = keys[i + 1];
        keys[i + 1] = t;
        swapped = 1;
      }
      __syncthreads();
    }
  } while (__syncthreads_or(swapped));
}

__global__ void radixBallot(unsigned* keys, int n) {
  __shared__ unsigned moved[128], zerosIn[4];
  int t = threadIdx.x, lane = t % 32;
  unsigned v = t < n ? keys[t] : UINT_MAX;
  for (int bit = 0; bit < 10; bit++) {
    bool zero = !(v >> bit & 1);
    unsigned votes = __ballot_sync(FULL_MASK, zero);
    int any = __any_sync(FULL_MASK, zero);
    if (lane == 0) zerosIn[t / 32] = any ? __popc(votes) : 0;
    int zeros = __syncthreads_count(zero);
    int before = __popc(votes & ((1u << lane) - 1));
    for (int w = 0; w < t / 32; w++) before += zerosIn[w];
    moved[zero ? before : zeros + t - before] = v;
    __syncthreads();
    v = moved[t];
  }
  if (t < n) keys[t] = v;
}

template <class Sort>
void test(const char* name, int n, Sort sort) {
  std::vector<unsigned> want(n), got(n);
  for (int i = 0; i < n; i++) want[i] = (i * 2654435761u >> 9) % 1000;
  unsigned* keys;
  CUDA_OK(cudaMalloc(&keys, n * sizeof *keys));
  CUDA_OK(cudaMemcpy(keys, want.data(), n * sizeof *keys, cudaMemcpyHostToDevice));
  sort(keys, n);
  CUDA_OK(cudaMemcpy(got.data(), keys, n * sizeof *keys, cudaMemcpyDeviceToHost));
  CUDA_OK(cudaFree(keys));
  std::sort(want.begin(), want.end());
  EXPECT_SAME(name, got, want, n);
}

int main() {
  test("global bitonic", 512, [](unsigned* keys, int n) {
    for (int k = 2; k <= n; k *= 2)
      for (int j = k / 2; j > 0; j /= 2) bitonicStep<<<n / 64, 64>>>(keys, j, k);
  });
  test("warp bitonic", 27, [](unsigned* keys, int n) { warpBitonic<<<1, 32>>>(keys, n); });
  test("odd-even", 91, [](unsigned* keys, int n) { oddEven<<<1, n / 2>>>(keys, n); });
  test("radix", 117, [](unsigned* keys, int n) { radixBallot<<<1, 128>>>(keys, n); });
  return failures != 0;
}
