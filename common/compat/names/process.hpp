// The end of system/process.hpp.
#pragma once

namespace convlab {

using Ending = ProcessResult;

}  // namespace convlab
