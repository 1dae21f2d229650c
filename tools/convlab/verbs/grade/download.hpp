// A class's work as it arrives: a folder or an archive, laid out by Canvas, by Moodle or by hand.
#pragma once

#include "tools/convlab/verbs/grade/search.hpp"

namespace convlab::grading {

struct Download {
  std::vector<Submission> submissions;  // In the order of their labels.
  std::vector<Notice> notices;          // About files that are no one's.
};

// Reads every submission. `out`, the folder of results, is passed over if it lies within. Throws InputError
// if the download as a whole cannot be read, or has no one in it.
Download read_download(const fs::path& path, const Wanted& wanted, const fs::path& out);

// Reads a folder or an archive that is all one student's.
Submission read_submission(const fs::path& path, const Wanted& wanted, Student student);

}  // namespace convlab::grading
