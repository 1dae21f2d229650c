// Runs `convlab run conv` on arrays.
#pragma once

#include "conv/convolution.hpp"
#include "io/npy.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab {

// Writes a random convolution to files, runs an exercise of the fixture on them, and compares with the
// oracle.
void require_runs_right(const Fixture& fixture, const std::string& exercise, const ConvShape& shape,
                        int dimensions, const std::vector<std::string>& environment = {});

}  // namespace convlab
