// The runtime API: kinds of memory, symbols, streams, events, properties, error codes, printf and assert.
#include <cassert>
#include <cstring>

#include "check.h"

const int N = 301;
const size_t BYTES = N * sizeof(int);
__device__ int table[4] = {1, 2, 3, 4};
__managed__ int tally;

__global__ void add(int* data, int n, int amount) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(n > 0);
  if (i < n) data[i] += amount;
}

__global__ void report() {
  atomicAdd(&tally, table[threadIdx.x]);
  if (threadIdx.x == 2)
    printf("%s %u holds %d, %.2f, %lld\n", "thread", threadIdx.x, table[2], 0.5f, 1LL << 40);
}

static bool allEqual(const int* data, int value) {
  for (int i = 0; i < N; i++)
    if (data[i] != value) return false;
  return true;
}

static void memoryKinds() {
  int *managed, *mapped, *alias;
  CUDA_OK(cudaMallocManaged(&managed, BYTES));
  for (int i = 0; i < N; i++) managed[i] = 5;
  add<<<3, 128>>>(managed, N, 2);
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT("managed", allEqual(managed, 7));
  cudaPointerAttributes attributes;
  CUDA_OK(cudaPointerGetAttributes(&attributes, managed));
  EXPECT("pointer attributes", attributes.type == cudaMemoryTypeManaged);
  CUDA_OK(cudaHostAlloc(&mapped, BYTES, cudaHostAllocMapped));
  memset(mapped, 0, BYTES);
  CUDA_OK(cudaHostGetDevicePointer(&alias, mapped, 0));
  add<<<3, 128>>>(alias, N, 9);
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT("mapped", allEqual(mapped, 9));
  CUDA_OK(cudaFree(managed));
  CUDA_OK(cudaFreeHost(mapped));
}

static void symbols() {
  int value = 30, back[4], want[] = {2, 3, 31, 5}, *address;
  CUDA_OK(cudaMemcpyToSymbol(table, &value, sizeof value, 2 * sizeof(int)));
  CUDA_OK(cudaGetSymbolAddress((void**)&address, table));
  tally = 100;
  add<<<1, 4>>>(address, 4, 1);
  report<<<1, 4>>>();
  CUDA_OK(cudaDeviceSynchronize());
  CUDA_OK(cudaMemcpyFromSymbol(back, table, sizeof back));
  EXPECT_SAME("symbol", back, want, 4);
  EXPECT("managed variable", tally == 141);
}

static void streamsAndEvents() {
  int *pinned, *device;
  cudaStream_t first, second;
  cudaEvent_t start, done;
  CUDA_OK(cudaMallocHost(&pinned, BYTES));
  CUDA_OK(cudaMalloc(&device, BYTES));
  CUDA_OK(cudaStreamCreate(&first));
  CUDA_OK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  CUDA_OK(cudaEventCreate(&start));
  CUDA_OK(cudaEventCreate(&done));
  CUDA_OK(cudaEventRecord(start, first));
  CUDA_OK(cudaMemsetAsync(device, 1, BYTES, first));
  add<<<3, 128, 0, first>>>(device, N, 1);
  CUDA_OK(cudaEventRecord(done, first));
  CUDA_OK(cudaStreamWaitEvent(second, done));
  add<<<3, 128, 0, second>>>(device, N, 2);
  CUDA_OK(cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, second));
  CUDA_OK(cudaStreamSynchronize(second));
  EXPECT("streams", allEqual(pinned, 0x01010104));
  float ms = -1;
  CUDA_OK(cudaEventSynchronize(done));
  CUDA_OK(cudaEventElapsedTime(&ms, start, done));
  EXPECT("events", ms >= 0 && cudaEventQuery(done) == cudaSuccess);
  CUDA_OK(cudaEventDestroy(start));
  CUDA_OK(cudaEventDestroy(done));
  CUDA_OK(cudaStreamDestroy(first));
  CUDA_OK(cudaStreamDestroy(second));
  CUDA_OK(cudaFree(device));
  CUDA_OK(cudaFreeHost(pinned));
}

static void propertiesAndErrors() {
  int count, warp, resident;
  size_t available, total;
  cudaDeviceProp prop;
  CUDA_OK(cudaGetDeviceCount(&count));
  CUDA_OK(cudaGetDeviceProperties(&prop, 0));
  CUDA_OK(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0));
  CUDA_OK(cudaMemGetInfo(&available, &total));
  CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, add, 128, 0));
  EXPECT("properties", warp == 32 && prop.maxThreadsPerBlock == 1024 && prop.major >= 7 && prop.name[0]);
  EXPECT("capacity", available <= total && resident > 0);
  void* huge;
  EXPECT("out of memory", cudaMalloc(&huge, size_t(1) << 50) == cudaErrorMemoryAllocation);
  EXPECT("peek", cudaPeekAtLastError() == cudaErrorMemoryAllocation);
  EXPECT("get returns", cudaGetLastError() == cudaErrorMemoryAllocation);
  EXPECT("get clears", cudaGetLastError() == cudaSuccess);
  EXPECT("absent device", cudaSetDevice(count) == cudaErrorInvalidDevice);
  EXPECT("error name", strcmp(cudaGetErrorName(cudaGetLastError()), "cudaErrorInvalidDevice") == 0);
  EXPECT("free null", cudaFree(nullptr) == cudaSuccess);
}

int main() {
  memoryKinds();
  symbols();
  streamsAndEvents();
  propertiesAndErrors();
  CUDA_OK(cudaDeviceReset());
  return failures != 0;
}
