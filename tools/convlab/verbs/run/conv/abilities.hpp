// Whether an exercise's algorithm can do a given convolution.
#pragma once

#include "conv/convolution.hpp"
#include "curriculum/course.hpp"

namespace convlab {

// Why an exercise cannot do a convolution that has this many spatial axes; empty if it can.
std::string why_unable(const Exercise& exercise, const ConvShape& shape, int dimensions);

}  // namespace convlab
