#pragma once

#include "sandbox/sandbox.hpp"

namespace convlab {

using Cell = Sandbox;

}  // namespace convlab
