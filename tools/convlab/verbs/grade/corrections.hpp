// How an instructor settles a case: with files that stand for a student's own.
#pragma once

#include "tools/convlab/verbs/grade/download.hpp"

namespace convlab::grading {

// Takes the files in each `corrections`/LABEL. An empty file gives its exercise 0, and an empty folder gives
// 0 to whatever is undecided. A label that the download lacks adds a student.
void apply_corrections(const fs::path& corrections, const Wanted& wanted, Download& download);

}  // namespace convlab::grading
