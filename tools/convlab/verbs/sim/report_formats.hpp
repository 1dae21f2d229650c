// A simulated run, for a terminal, for programs and for a browser. None of them holds a time.
#pragma once

#include <optional>

#include "sim/report.hpp"
#include "system/files.hpp"
#include "tools/convlab/terminal/terminal.hpp"

namespace convlab {

struct SimRun {
  fs::path file;
  std::optional<int> exit_code;  // The program's own, if it ran; 128 plus the signal, if one ended it.
  sim::Report report;
};

std::string report_text(const SimRun& run, const Style& style);
std::string report_json(const SimRun& run);

// One self-contained HTML page.
std::string report_page(const SimRun& run);

// As "a.cu:12, in blur, block (0, 0, 0), thread (3, 0, 0); 40 times".
std::string whereabouts(const sim::Finding& finding);

// As "global load".
std::string traffic_words(int kind);

// The line of a kernel that wastes most or, if none wastes any, that has the dearest request. Null if no line
// uses global or shared memory.
const sim::LineCost* worst_line(const sim::KernelCost& kernel);

}  // namespace convlab
