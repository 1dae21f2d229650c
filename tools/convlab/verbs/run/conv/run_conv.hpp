// convlab run conv: a student's convolution, on their own arrays and pictures.
#pragma once

#include "tools/convlab/verbs/run/conv/request.hpp"
#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

Exit run_conv(const Workbook& workbook, const ConvOptions& options);

}  // namespace convlab
