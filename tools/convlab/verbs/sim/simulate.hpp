// convlab sim: runs any CUDA program on the CPU, checked and counted.
#pragma once

#include "tools/convlab/verbs/sim/traced_thread.hpp"
#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

struct SimOptions {
  std::string file;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;
  std::vector<std::string> arguments;
  std::string report;
  std::string page;
  TracedThread traced;
  bool uses_nvcc = false;
};

Exit simulate(const SimOptions& options);

}  // namespace convlab
