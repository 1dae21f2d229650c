/// @file
/// The machine's NVIDIA GPU.
#pragma once

#include <string>

namespace convlab {

/// The first GPU's name. Throws a Rejection that says `unavailable` if there is none.
std::string require_gpu();

/// What nvcc is to build for: `$CONVLAB_CUDA_ARCH`, or else that GPU's kind, or else "sm_90".
std::string gpu_architecture();

}  // namespace convlab
