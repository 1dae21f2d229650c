// The verbs that pass work between an instructor and a class, except grade.
#pragma once

#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

// Writes a student edition in `out`, which must be new or empty. With no selector it has every exercise.
Exit hand_out(const fs::path& out, const std::vector<std::string>& only);

// Writes a working exercise, called CHAPTER/NAME, for an instructor to turn into their own.
Exit scaffold(const std::string& id);

// Packs a student's files, with a summary of what passes.
Exit submit(const Workbook& workbook, const std::vector<const Exercise*>& exercises, const fs::path& zip);

// Packs an autograder for Gradescope.
Exit pack_autograder(const fs::path& assignment_file, const std::vector<std::string>& only,
                     const fs::path& zip);

}  // namespace convlab
