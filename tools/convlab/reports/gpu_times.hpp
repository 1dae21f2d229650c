// What the benchmarks on a GPU measured.
#pragma once

#include "tools/convlab/terminal/json_output.hpp"
#include "verdict/judge.hpp"

namespace convlab {

// A line for each case and peer. No benchmark may have failed.
std::string gpu_times_text(const Exercise& exercise, const std::vector<PartResult>& benchmarks);

// The same, as rows of `bench --json`.
void append_gpu_times(const Exercise& exercise, const std::vector<PartResult>& benchmarks,
                      const std::string& gpu, Json& rows);

}  // namespace convlab
