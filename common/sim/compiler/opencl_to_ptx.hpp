/// @file
/// Runs clang on OpenCL C, as the simulator needs it to be compiled.
#pragma once

#include "system/files.hpp"
#include "system/process.hpp"

namespace convlab {

/// The flags that say what a `.cl` file means: all that an editor needs.
std::vector<std::string> opencl_language_flags();

/// The name of the file of precompiled built-ins.
inline constexpr const char* opencl_built_ins_name = "built_ins.pch";

/// Precompiles the simulator's built-in functions, from below `common` into `folder`. Throws Rejection if
/// clang is missing.
void precompile_opencl_built_ins(const fs::path& common, const fs::path& folder);

/// Runs clang in `folder`, for PTX, with the words of `flags` and then `more`. Throws Rejection if clang is
/// missing.
ProcessResult run_opencl_clang(const std::string& flags, const std::vector<std::string>& more,
                               const fs::path& folder);

}  // namespace convlab
