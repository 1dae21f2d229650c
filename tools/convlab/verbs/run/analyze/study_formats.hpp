// A study as text, as JSON and as pictures.
#pragma once

#include "tools/convlab/terminal/json_output.hpp"
#include "tools/convlab/verbs/run/analyze/study.hpp"

namespace convlab::graph {

// A brief one has only the errors and the summary.
std::string study_text(const Study& study, const Style& style, bool is_brief);

Json study_json(const Study& study);

// One matrix, cut into its variables.
std::string cuts_picture(const Study& study, int matrix);

// Each matrix as a box of time by bytes, before and, if there is an improvement, after.
std::string lifetimes_picture(const Study& study);

}  // namespace convlab::graph
