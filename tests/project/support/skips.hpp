// A test that cannot run here says so, and why. ctest shows it as skipped, and .ci/run fails on it.
#pragma once

#include "curriculum/course.hpp"
#include "verdict/judge.hpp"

namespace convlab {

// Records that the running test case has left something out.
void skip(const std::string& reason);

// The reasons so far, a line for each.
const std::string& skipped_so_far();

// Each of these records a skip if its answer is no.

bool has_program(const std::string& name);
bool has_opencl_device();
bool has_gpu();
bool has_landlock();
bool has_libraries(const std::vector<Library>& libraries);
bool has_file(const fs::path& path);
bool is_available(const Verdict& verdict);

}  // namespace convlab
