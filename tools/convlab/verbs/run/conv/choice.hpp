// run conv --algo choose: the student's cost model picks among their own convolutions.
#pragma once

#include "tools/convlab/verbs/run/conv/request.hpp"
#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

inline const std::string chooser_id = "08_libraries/choose";

// The exercise that the model picks, of those that pass and can do this convolution. The model must pass.
// Throws InputError if there is no candidate, and Rejection if the model does not return one.
const Exercise& chosen_algorithm(const Workbook& workbook, const ConvRequest& request);

}  // namespace convlab
