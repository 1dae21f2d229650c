// Errors, and what the device says of itself. It presents as a small GPU of compute capability 7.0.
#include <algorithm>

#include "sim/runtime/runtime.hpp"

namespace convlab::sim {
namespace {

constexpr int runtime_version = 11000;

cudaDeviceProp describe_device() {
  cudaDeviceProp device{.name = "convlab simulator (not a GPU)"};
  device.totalGlobalMem = device.memPitch = limits::memory_bytes;
  device.sharedMemPerBlock = limits::shared_bytes;
  device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor = limits::shared_bytes_on_request;
  device.totalConstMem = limits::constant_bytes;
  device.textureAlignment = 512;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.warpSize = warp_size;
  device.maxThreadsPerBlock = limits::threads_per_block;
  std::ranges::copy(limits::block, device.maxThreadsDim);
  std::ranges::copy(limits::grid, device.maxGridSize);
  device.major = 7;
  device.multiProcessorCount = 4;
  device.maxThreadsPerMultiProcessor = 2048;
  device.maxBlocksPerMultiProcessor = 32;
  // Nominal, for programs that divide by them.
  device.clockRate = device.memoryClockRate = 1'000'000;
  device.memoryBusWidth = 256;
  device.l2CacheSize = 1 << 20;
  device.deviceOverlap = device.asyncEngineCount = device.concurrentKernels = 1;
  device.canMapHostMemory = device.unifiedAddressing = device.managedMemory = device.concurrentManagedAccess =
      1;
  return device;
}

cudaError_t require_device(const Call& call, int device) {
  return device == 0 ? cudaSuccess : call.fail(cudaErrorInvalidDevice);
}

}  // namespace

extern "C" {

cudaError_t cudaPeekAtLastError() {
  const Call call = THIS_CALL;
  return runtime().is_fatal_error_known ? runtime().fatal_error : runtime().last_error;
}

cudaError_t cudaGetLastError() {
  const Call call = THIS_CALL;
  const cudaError_t error = cudaPeekAtLastError();
  runtime().last_error = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) {
#define CODE(name, number, description) \
  if (error == (number)) return #name;
#include "sim/include/errors.inc"
#undef CODE
  return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define CODE(name, number, description) \
  if (error == (number)) return description;
#include "sim/include/errors.inc"
#undef CODE
  return "unrecognized error code";
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}
cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  return cudaSuccess;
}
cudaError_t cudaSetDevice(int device) {
  return require_device(THIS_CALL, device);
}
cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) {
  return cudaSuccess;
}
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) {
  return cudaSuccess;
}
cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = runtime_version;
  return cudaSuccess;
}
cudaError_t cudaDriverGetVersion(int* version) {
  return cudaRuntimeGetVersion(version);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = describe_device();
  return require_device(THIS_CALL, device);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaDeviceProp own = describe_device();
  const std::map<cudaDeviceAttr, std::size_t> values{
      {cudaDevAttrMaxThreadsPerBlock, own.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, own.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, own.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, own.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, own.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, own.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, own.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, own.sharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, own.totalConstMem},
      {cudaDevAttrWarpSize, own.warpSize},
      {cudaDevAttrMaxRegistersPerBlock, own.regsPerBlock},
      {cudaDevAttrClockRate, own.clockRate},
      {cudaDevAttrMultiProcessorCount, own.multiProcessorCount},
      {cudaDevAttrMaxThreadsPerMultiProcessor, own.maxThreadsPerMultiProcessor},
      {cudaDevAttrComputeCapabilityMajor, own.major},
      {cudaDevAttrComputeCapabilityMinor, own.minor},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, own.sharedMemPerMultiprocessor},
      {cudaDevAttrManagedMemory, own.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, own.concurrentManagedAccess},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, own.sharedMemPerBlockOptin}};
  if (!values.contains(attribute)) return THIS_CALL.fail(cudaErrorInvalidValue);
  *value = static_cast<int>(values.at(attribute));
  return require_device(THIS_CALL, device);
}
}

}  // namespace convlab::sim
