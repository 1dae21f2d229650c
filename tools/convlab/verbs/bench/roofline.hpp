// Draws a benchmark under the machine's two limits.
#pragma once

#include "tools/convlab/verbs/bench/benchmark.hpp"

namespace convlab {

// A chart that reads on light and dark pages.
std::string roofline_svg(const Benchmark& benchmark);

}  // namespace convlab
