/// @file
/// The machine's files that confined code may read.
#pragma once

#include <vector>

#include "curriculum/course.hpp"

namespace convlab {

/// The compilers, libraries and headers, less `hidden` and all below it. Landlock can only allow, so a folder
/// with something hidden in it is replaced by its other entries.
std::vector<fs::path> system_files_without(const std::vector<fs::path>& hidden);

/// The installed libraries that can do an exercise's work for it.
std::vector<fs::path> rival_libraries();

/// Whether an exercise is linked with one of those on purpose.
bool needs_rival_library(const Exercise& exercise);

}  // namespace convlab
