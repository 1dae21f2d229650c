// `convlab run analyze`: chapter 6's exercises, on a computation from a file.
#pragma once

#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

struct AnalyzeOptions {
  std::string file;
  std::string config;
  int computation = 1;
  bool optimizes = false;
  bool is_brief = false;
  std::string output;
  std::string cuts_picture;
  std::string matrix;
  std::string lifetimes_picture;
};

Exit run_analyze(const Workbook& workbook, const AnalyzeOptions& options, bool as_json);

}  // namespace convlab
