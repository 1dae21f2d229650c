// Tells a mistake in a program from a part of CUDA that the simulator lacks.
#pragma once

#include <optional>

#include "sim/report.hpp"

namespace convlab {

// An `unsupported` finding, if the compiler's first error is about such a part.
std::optional<sim::Finding> missing_feature(const std::string& compiler_output);

}  // namespace convlab
