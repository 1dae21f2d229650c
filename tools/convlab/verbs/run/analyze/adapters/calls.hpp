// What the adapter of the whole analysis and its callers agree on.
#pragma once

#include "graph/analysis.hpp"

namespace convlab::graph {

// Crossing cuts multiply, so a few thousand commands can ask for more than fits in memory.
inline constexpr long most_variables = 1 << 22;
inline constexpr long most_accesses = 1 << 25;

// What analysis.cpp offers. Its analysis is empty if the computation is past those limits.
using AnalyseCall = Analysis(const Computation&);
using NamesCall = std::vector<std::string>(const Computation&);

}  // namespace convlab::graph
