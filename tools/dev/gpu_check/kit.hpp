// A kit is a folder that checks and times the CUDA solutions on a machine that has a GPU and its driver, and
// nothing else. It is laid out like an installed prefix, with one more folder for each exercise.
#pragma once

#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

// Holds `module.so`, a transcript for each counted call, and `counts.json` with the simulator's figures for
// them.
inline fs::path exercise_folder(const fs::path& kit, const Exercise& exercise) {
  return kit / "exercises" / exercise.id();
}

// Builds a kit, with nvcc and clang. No GPU is needed.
void pack_kit(const fs::path& kit);

// Runs the kit that this program is in.
Exit run_kit();

}  // namespace convlab
