// The first four exercises together.
#include <algorithm>

#include "06_graph/graph.hpp"
#include "remote/adapter.hpp"
#include "tools/convlab/verbs/run/analyze/adapters/calls.hpp"

namespace convlab::graph {
namespace {

bool is_within_limits(const Computation& computation, const std::vector<Cuts>& cuts) {
  const auto variables_in = [&](const Submatrix& part) {
    const auto between = [](const std::vector<int>& points, Range range) {
      return std::ranges::lower_bound(points, range.end) - std::ranges::lower_bound(points, range.begin);
    };
    return between(cuts[part.matrix].rows, part.rows) * between(cuts[part.matrix].cols, part.cols);
  };
  long variables = 0;
  for (int matrix = 0; matrix < std::ssize(cuts); ++matrix)
    variables += variables_in(computation.whole(matrix));
  if (variables > most_variables) return false;
  long accessed = 0;
  for (const Command& command : computation.commands) {
    for (const Submatrix& operand : command.operands()) accessed += variables_in(operand);
  }
  return accessed <= most_accesses;
}

Analysis analyse(const Computation& computation) {
  Numbering numbering{split_points(computation)};
  if (!is_within_limits(computation, numbering.cuts)) return {};
  numbering.first = first_variables(numbering.cuts);
  Analysis analysis;
  for (int variable = 0; variable < numbering.first.back(); ++variable)
    analysis.variables.push_back(extent_of(numbering, variable));
  analysis.accesses =
      accesses(computation, [&](const Submatrix& part) { return variables_of(numbering, part); });
  return analysis;
}

std::vector<std::string> variable_names(const Computation& computation) {
  Numbering numbering{split_points(computation)};
  numbering.first = first_variables(numbering.cuts);
  std::vector<std::string> names(numbering.first.back());
  for (int variable = 0; variable < std::ssize(names); ++variable)
    names[variable] = name_of(numbering, variable);
  return names;
}

}  // namespace

CONVLAB_ADAPTER(OFFER(analyse), OFFER(variable_names), OFFER(checker))

}  // namespace convlab::graph
