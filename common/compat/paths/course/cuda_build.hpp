#pragma once

#include "compiler/cuda_build.hpp"

namespace convlab {

using Cell = Sandbox;

}  // namespace convlab
