// The fast build of an exercise, for `run` and `bench`.
#pragma once

#include "conv/algorithm.hpp"
#include "remote/remote.hpp"
#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

// Those of an exercise's `uses` that pass.
std::vector<const Exercise*> passing_uses(const Workbook& workbook, const Exercise& exercise);

// Builds an exercise with those. Throws Rejection if it cannot be built.
Module build_fast(const Workbook& workbook, const Exercise& exercise);

// Calls an Algorithm in a child, and throws Rejection if it fails. The seconds are always set.
Account call_algorithm(Child& child, const std::string& function, const ConvCall& call);

}  // namespace convlab
