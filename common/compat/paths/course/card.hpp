#pragma once

#include "compiler/gpu.hpp"

namespace convlab {

inline constexpr auto& require_card = require_gpu;
inline constexpr auto& card_architecture = gpu_architecture;

}  // namespace convlab
