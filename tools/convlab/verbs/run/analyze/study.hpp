// All that `run analyze` finds out about a computation.
#pragma once

#include <optional>

#include "graph/optimiser.hpp"
#include "graph/reader.hpp"
#include "remote/child.hpp"

namespace convlab::graph {

// One command's flaws of one kind, in words.
struct Diagnostic {
  int command = 0;
  std::string kind;
  bool is_error = true;
  std::vector<std::string> subjects;
  std::string message;
};

struct Improvement {
  Optimised optimised;
  bool was_run = false;
  std::string difference;  // From the original, when run.

  bool is_verified() const { return was_run && difference.empty(); }
};

struct Study {
  std::string file;
  Listing listing;
  Analysis analysis;
  std::vector<std::string> names;  // Of the variables.
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> notes;
  std::optional<Improvement> improvement;

  const Computation& computation() const { return listing.computation; }
  long errors() const { return std::ranges::count(diagnostics, true, &Diagnostic::is_error); }
  bool loops() const {
    return !computation().commands.empty() && computation().commands.back().kind == Kind::repeat;
  }
};

// Fills in the analysis, the names and the diagnostics. `analyser` holds the first four exercises.
void examine(Study& study, Child& analyser, bool has_config);

// `optimiser` holds the last four.
Improvement improve(const Computation& computation, Child& analyser, Child& optimiser);

}  // namespace convlab::graph
