// convlab run tune, and the sizes that it has found for each OpenCL device.
#pragma once

#include "remote/child.hpp"
#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

struct TuneOptions {
  int trials = 20;
  bool tunes_again = false;
};

// Lets the student's tuner choose the sizes of their opencl_winograd, unless this device has been tuned
// before.
Exit run_tune(const Workbook& workbook, const TuneOptions& options, bool as_json);

// Gives a child of an exercise that can be tuned the sizes that are remembered for its device, if there are
// any.
void apply_tuning(const WorkFolder& folder, const Exercise& exercise, Child& child);

}  // namespace convlab
