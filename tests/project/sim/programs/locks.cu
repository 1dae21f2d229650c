// Synchronisation built from atomics: compare-and-swap loops, spin locks with fences, and flags.
#include "check.h"

struct Lock {
  int state;
  __device__ void acquire() {
    while (atomicCAS(&state, 0, 1) != 0) {
    }
    __threadfence();
  }
  __device__ void release() {
    __threadfence();
    atomicExch(&state, 0);
  }
};

struct State {
  double sum;
  float largest;
  Lock lock;
  int guarded, perBlock[3];
  int ticket, ready[7], chain[7];
};

__device__ void addDouble(double* address, double v) {
  auto* word = (unsigned long long*)address;
  unsigned long long seen = 0, expected;
  do {
    expected = seen;
    seen = atomicCAS(word, expected, __double_as_longlong(__longlong_as_double(expected) + v));
  } while (seen != expected);
}

// The customary form, whose first guess is a plain read that the compare-and-swap validates.
__device__ void maxFloat(float* address, float v) {
  int seen = *(volatile int*)address;
  while (__int_as_float(seen) < v) {
    int expected = seen;
    seen = atomicCAS((int*)address, expected, __float_as_int(v));
    if (seen == expected) break;
  }
}

__global__ void casLoops(State* s) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  addDouble(&s->sum, 0.5 * i);
  maxFloat(&s->largest, i * 17 % 101);
}

// Lanes of one warp contend for the lock, which needs independent thread scheduling.
__global__ void globalLock(State* s) {
  s->lock.acquire();
  s->guarded += threadIdx.x;
  s->lock.release();
}

__global__ void sharedLock(State* s) {
  __shared__ int mutex, count;
  if (threadIdx.x == 0) mutex = count = 0;
  __syncthreads();
  for (bool done = false; !done;) {
    if (atomicExch(&mutex, 1) == 0) {
      __threadfence_block();
      count += blockIdx.x + 1;
      __threadfence_block();
      atomicExch(&mutex, 0);
      done = true;
    }
  }
  __syncthreads();
  if (threadIdx.x == 0) s->perBlock[blockIdx.x] = count;
}

// Tickets order the blocks, so each waits only for one that has already started.
__global__ void flagChain(State* s) {
  if (threadIdx.x != 0) return;
  int turn = atomicAdd(&s->ticket, 1), before = 0;
  if (turn > 0) {
    while (atomicAdd(&s->ready[turn - 1], 0) == 0) __nanosleep(20);
    __threadfence();
    before = s->chain[turn - 1];
  }
  s->chain[turn] = before + turn + 1;
  __threadfence();
  atomicExch(&s->ready[turn], 1);
}

// The first warp waits for a value from the second.
__global__ void flagInBlock(int* out) {
  __shared__ int flag, message;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == 40) {
    message = 1234;
    __threadfence_block();
    atomicExch(&flag, 1);
  } else if (threadIdx.x == 0) {
    while (atomicOr(&flag, 0) == 0) {
    }
    __threadfence_block();
    *out = message;
  }
}

int main() {
  State h, *d;
  int message, *d_message;
  CUDA_OK(cudaMalloc(&d, sizeof h));
  CUDA_OK(cudaMalloc(&d_message, sizeof message));
  CUDA_OK(cudaMemset(d, 0, sizeof h));
  casLoops<<<3, 45>>>(d);
  globalLock<<<3, 45>>>(d);
  sharedLock<<<3, 45>>>(d);
  flagChain<<<7, 33>>>(d);
  flagInBlock<<<1, 45>>>(d_message);
  CUDA_OK(cudaMemcpy(&h, d, sizeof h, cudaMemcpyDeviceToHost));
  CUDA_OK(cudaMemcpy(&message, d_message, sizeof message, cudaMemcpyDeviceToHost));
  EXPECT("double sum", h.sum == 0.5 * 135 * 134 / 2);
  EXPECT("float maximum", h.largest == 100);
  EXPECT("global lock", h.guarded == 3 * 45 * 44 / 2);
  for (int b = 0; b < 3; b++) EXPECT("shared lock", h.perBlock[b] == 45 * (b + 1));
  for (int b = 0; b < 7; b++) EXPECT("flag chain", h.chain[b] == (b + 1) * (b + 2) / 2);
  EXPECT("flag in a block", message == 1234);
  cudaFree(d);
  cudaFree(d_message);
  return failures != 0;
}
