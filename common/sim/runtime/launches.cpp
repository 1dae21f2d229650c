// What the compiler calls to register a file's kernels and variables, and to launch.
#include <fmt/core.h>

#include <utility>

#include "sim/runtime/runtime.hpp"

namespace convlab::sim {
namespace {

// What clang wraps a file's device code in. Ours is PTX text.
struct FatBinary {
  int magic;
  int version;
  const char* text;
};

// The numbers in <<<...>>>. They nest, because a launch's arguments may themselves launch.
struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  const void* caller;
};
thread_local std::vector<Configuration> configurations;
thread_local const void* launching_caller = nullptr;

Program* program_of(void** handle) {
  return reinterpret_cast<Program*>(handle);
}

std::string show(const Triple& size) {
  return fmt::format("{}×{}×{}", size[0], size[1], size[2]);
}

double product(const Triple& size) {
  return 1.0 * size[0] * size[1] * size[2];
}

bool fits(const Triple& size, const Triple& limit) {
  return size[0] <= limit[0] && size[1] <= limit[1] && size[2] <= limit[2];
}

cudaError_t vet(const Call& call, const Launch& launch, std::size_t shared_limit) {
  const std::string& name = launch.kernel.name;
  const auto refuse = [&](const std::string& message, const std::string& cause,
                          cudaError_t error = cudaErrorInvalidConfiguration) {
    return call.refuse(error, "bad-launch", name + " is not run: " + message, cause);
  };
  if (product(launch.grid) * product(launch.block) == 0) {
    return refuse(fmt::format("the grid is {} and the block is {}.", show(launch.grid), show(launch.block)),
                  "The grid was rounded down to nothing. Round up: (n + block - 1) / block.");
  }
  const unsigned most =
      launch.kernel.most_threads > 0 ? launch.kernel.most_threads : limits::threads_per_block;
  if (product(launch.block) > most || !fits(launch.block, limits::block)) {
    return refuse(fmt::format("a block of {} has {:.0f} threads, and the limit is {}, with {} along z.",
                              show(launch.block), product(launch.block), most, limits::block[2]),
                  "Use smaller blocks and more of them. In <<<grid, block>>> the grid comes first.");
  }
  if (!fits(launch.grid, limits::grid)) {
    return refuse(fmt::format("the grid is {}, and the limit is {}.", show(launch.grid), show(limits::grid)),
                  "Only x may be long. Put the largest axis there.");
  }
  const std::size_t fixed = launch.program.shared_use(launch.kernel).static_bytes;
  if (fixed > limits::shared_bytes || launch.dynamic_shared_bytes > shared_limit - fixed) {
    return refuse(fmt::format("it needs {} + {} bytes of shared memory, and the limit is {}.", fixed,
                              launch.dynamic_shared_bytes, shared_limit),
                  "Use a smaller tile.", cudaErrorInvalidValue);
  }
  if (launch.kernel.frame_bytes > limits::stack_bytes) {
    return refuse(fmt::format("each thread has {} bytes of local variables, and the limit is {}.",
                              launch.kernel.frame_bytes, limits::stack_bytes),
                  "Large arrays belong in global memory.", cudaErrorLaunchOutOfResources);
  }
  if (product(launch.grid) * std::max<double>(product(launch.block), warp_size) >
      limits::threads_per_launch) {
    return call.refuse(cudaErrorNotSupported, "unsupported",
                       fmt::format("{} is not run: it has {} blocks of {}, and the simulator's limit is "
                                   "{:.0f} threads, counted in whole warps.",
                                   name, show(launch.grid), show(launch.block), limits::threads_per_launch),
                       "A GPU could run this. Try a smaller problem: faults show at any size.");
  }
  return cudaSuccess;
}

cudaError_t error_for(Outcome outcome) {
  switch (outcome) {
    case Outcome::finished:
      return cudaSuccess;
    case Outcome::bad_address:
      return cudaErrorIllegalAddress;
    case Outcome::misaligned:
      return cudaErrorMisalignedAddress;
    case Outcome::failed_assertion:
      return cudaErrorAssert;
    case Outcome::runaway:
      return cudaErrorLaunchTimeout;
    case Outcome::unsupported:
      return cudaErrorNotSupported;
    case Outcome::trapped:
      break;
  }
  return cudaErrorLaunchFailure;
}

}  // namespace

// NOLINTBEGIN(clang-diagnostic-reserved-identifier, readability-identifier-naming): CUDA's names.
extern "C" {

void** __cudaRegisterFatBinary(const FatBinary* binary) {
  const Call call = THIS_CALL;
  Runtime& state = runtime();
  try {
    const ptx::Module module = ptx::parse(binary->text);
    std::size_t constant_bytes = 0;
    for (const ptx::Variable& variable : module.variables)
      constant_bytes += variable.space == "const" ? variable.size : 0;
    if (constant_bytes <= limits::constant_bytes)
      return reinterpret_cast<void**>(&state.programs.emplace_back(module, state.device.memory));
    call.refuse(cudaErrorInvalidPtx, "bad-launch",
                fmt::format("The file has {} bytes of constant memory, and the limit is {}.", constant_bytes,
                            limits::constant_bytes),
                "Large tables belong in global memory.");
  } catch (const std::exception& error) {
    call.refuse(cudaErrorInvalidPtx, "unsupported",
                fmt::format("The simulator cannot load the device code: {}.", error.what()), "");
  }
  state.fatal_error = cudaErrorInvalidPtx;
  return nullptr;
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
void __cudaUnregisterFatBinary(void** /*handle*/) {}

// The compiler passes more arguments to these two, which we have no use for.
void __cudaRegisterFunction(void** handle, const void* stub, const char* symbol) {
  if (handle != nullptr) runtime().kernels[stub] = {program_of(handle), program_of(handle)->find(symbol)};
}

void __cudaRegisterVar(void** handle, void* stand_in, const char* symbol) {
  if (handle != nullptr)
    runtime().variables[stand_in] = program_of(handle)->bind(symbol, stand_in, runtime().device.memory);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t /*stream*/) {
  configurations.push_back({grid, block, shared_bytes, __builtin_return_address(0)});
  return 0;
}

unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
  std::tie(*grid, *block, *shared_bytes, launching_caller) =
      std::tie(configurations.back().grid, configurations.back().block, configurations.back().shared_bytes,
               configurations.back().caller);
  *stream = nullptr;
  configurations.pop_back();
  return 0;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t /*stream*/) {
  const Call call(launching_caller != nullptr ? std::exchange(launching_caller, nullptr)
                                              : __builtin_return_address(0));
  if (const cudaError_t error = call.synchronize()) return error;
  Runtime& state = runtime();
  const Kernel known = state.kernels[kernel];
  if (known.routine == nullptr) {
    return call.refuse(cudaErrorInvalidDeviceFunction, "unsupported",
                       "The kernel that is launched here is not in the device code.", "");
  }
  const Launch launch{*known.program, *known.routine, {grid.x, grid.y, grid.z}, {block.x, block.y, block.z},
                      shared_bytes,   arguments};
  if (const cudaError_t error = vet(call, launch, known.shared_limit)) return error;
  if (state.sabotage.fails_launches) return call.fail(cudaErrorLaunchOutOfResources);
  state.fatal_error = error_for(run_kernel(state.device, launch));
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const Call call = THIS_CALL;
  Kernel& known = runtime().kernels[kernel];
  if (known.routine == nullptr) return call.fail(cudaErrorInvalidDeviceFunction);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  const std::size_t total = known.program->shared_use(*known.routine).static_bytes + value;
  if (value < 0 || total > limits::shared_bytes_on_request) return call.fail(cudaErrorInvalidValue);
  known.shared_limit = std::max(total, limits::shared_bytes);
  return cudaSuccess;
}
}
// NOLINTEND(clang-diagnostic-reserved-identifier, readability-identifier-naming)

}  // namespace convlab::sim
