/// @file
/// Which of the course's files an exercise may include. The rest serve the checks, and some hold answers.
#pragma once

#include <set>

#include "curriculum/source.hpp"

namespace convlab {

/// The chapters' headers with all that they include, the small libraries that any exercise may use, and the
/// simulator's stand-ins for CUDA's headers. The paths are absolute.
const std::set<fs::path>& student_headers();

/// Throws Rejection if the source names any other of the course's files in an `#include`.
void reject_private_includes(const Source& source);

}  // namespace convlab
