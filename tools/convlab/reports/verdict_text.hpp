// Verdicts and progress, as a student reads them.
#pragma once

#include "tools/convlab/terminal/terminal.hpp"
#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

// The mark, the id, the status and the file, on one line.
std::string verdict_heading(const Verdict& verdict, const Style& style);

// The whole verdict, which fits one screen.
std::string verdict_text(const Verdict& verdict, const Style& style);

// A failure of the fast build, under `bench` or `run`.
std::string run_failure_text(const Exercise& exercise, const Failure& failure, const WorkFolder& folder,
                             const Style& style);

// Every exercise under its chapter, with the totals. `current` gets an arrow.
std::string standings_text(const Course& course, const std::vector<Standing>& standings,
                           const Exercise* current, const Style& style);

// As "███░░░░░░░ 4/14".
std::string progress_bar(const std::vector<Standing>& standings, const Style& style);

}  // namespace convlab
