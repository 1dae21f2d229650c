/// @file
/// Compiles OpenCL C for the simulator.
#pragma once

#include <vector>

#include "course/source.hpp"

namespace convlab {

/// The flags that say what a `.cl` file means: all that an editor needs.
std::vector<std::string> opencl_language_flags();

/// The name of the file of precompiled built-ins.
inline constexpr const char* opencl_built_ins_name = "built_ins.pch";

/// Precompiles the simulator's built-in functions, from below `common` into `folder`. Throws Rejection if
/// clang is missing.
void precompile_opencl_built_ins(const fs::path& common, const fs::path& folder);

/// The same, from the course's own folder into the cache.
fs::path opencl_built_ins();

/// The file's PTX. Throws Rejection if it has none. For an error, the picture is all that the compiler said.
std::string compile_opencl(const Source& source, const std::string& options, const fs::path& built_ins);

}  // namespace convlab
