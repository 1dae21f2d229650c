// The truth about a computation, found element by element. It is slow, and only for small matrices.
#pragma once

#include <map>
#include <set>

#include "graph/analysis.hpp"

namespace convlab::graph {

using Element = std::array<int, 3>;  // Matrix, row, column.

std::vector<Element> elements_of(const Submatrix& part);

class BruteForce {
 public:
  explicit BruteForce(const Computation& computation);

  const Numbering& numbering() const { return numbering_; }
  const Analysis& analysis() const { return analysis_; }
  std::vector<int> variables_in(const Submatrix& part) const;
  int variable_at(const Element& element) const { return labels_.at(element); }
  std::string name(int variable) const;

  std::vector<Finding> findings() const;

 private:
  void label_elements();
  Accesses accesses_of(const Command& command) const;

  Computation computation_;
  std::map<Element, int> labels_;
  Numbering numbering_;
  Analysis analysis_;
};

bool mentions(const Command& command, int matrix);

// The first error, as a sentence about a command; empty if there is none.
std::string first_error(const Computation& computation);

}  // namespace convlab::graph

#include "compat/names/brute_force.hpp"
