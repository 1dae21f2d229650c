#include "compiler/gpu.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdlib>

#include "check/failure.hpp"

namespace convlab {
namespace {

// The driver is loaded by hand, so that convlab builds and runs without one.
template <class... Arguments>
bool ask_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* const function = driver != nullptr ? dlsym(driver, name) : nullptr;
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

std::optional<int> first_gpu() {
  int gpu = 0;
  return ask_driver("cuInit", 0U) && ask_driver("cuDeviceGet", &gpu, 0) ? std::optional(gpu) : std::nullopt;
}

}  // namespace

std::string require_gpu() {
  std::array<char, 256> name{};
  const std::optional<int> gpu = first_gpu();
  if (gpu && ask_driver("cuDeviceGetName", name.data(), static_cast<int>(name.size()), *gpu))
    return name.data();
  throw Rejection({.status = Status::unavailable,
                   .summary = "This machine has no NVIDIA GPU, or no driver for it.",
                   .diagnosis = "No points need one: without --gpu, the simulator marks the exercise."});
}

std::string gpu_architecture() {
  if (const char* chosen = std::getenv("CONVLAB_CUDA_ARCH")) return chosen;
  constexpr int major_version = 75;  // CUDA's numbers for these attributes.
  constexpr int minor_version = 76;
  int major = 9;
  int minor = 0;
  if (const std::optional<int> gpu = first_gpu()) {
    ask_driver("cuDeviceGetAttribute", &major, major_version, *gpu);
    ask_driver("cuDeviceGetAttribute", &minor, minor_version, *gpu);
  }
  return "sm_" + std::to_string(10 * major + minor);
}

}  // namespace convlab
