/// @file
/// Moving one matrix into another.
#pragma once

#include "graph/computation.hpp"

namespace convlab::graph {

/// Matrix `guest` is to have no memory of its own, and to live in `home`, which has its shape. The matrix of
/// `home` is the *host*. If the home reaches below the host's last row, the host grows.
struct Merge {
  int guest = 0;
  Submatrix home;
};

/// The merges that are ruled out whatever the values are.
class Restrictions {
 public:
  explicit Restrictions(const Computation& computation)
      : computation_(computation), needs_(computation.matrices.size()) {
    for (const Command& command : computation.commands) {
      for (const Submatrix& operand : command.operands()) {
        Needs& needs = needs_[operand.matrix];
        needs.is_compressed |= command.kind == Kind::compress;
        needs.is_input |= command.kind == Kind::input;
        needs.is_output |= command.kind == Kind::output;
        needs.whole_rows |= command.calls() && computation.components[command.component].needs_whole_rows;
      }
    }
  }

  /// Why a merge is ruled out, or null if it is not.
  const char* objection(const Merge& merge) const {
    const Needs& guest = needs_[merge.guest];
    const Needs& host = needs_[merge.home.matrix];
    const Matrix size = computation_.matrices[merge.home.matrix];
    if (merge.guest == merge.home.matrix) return "a matrix cannot live in itself";
    if (guest.is_compressed || host.is_compressed) return "a matrix that is compressed must be left alone";
    if (guest.is_input) return "an input stays where the user puts it";
    if (guest.is_output && !computation_.is_whole(merge.home)) return "an output must be a whole matrix";
    if (merge.home.rows.end > size.rows && (host.is_input || host.is_output))
      return "an input or an output cannot grow";
    if (guest.whole_rows && merge.home.cols.size() != size.cols)
      return "a component needs the guest's rows to have no gaps between them";
    return nullptr;
  }

  /// Whether the user is shown a matrix.
  bool is_output(int matrix) const { return needs_[matrix].is_output; }

  /// Whether nothing rules it out.
  bool allow(const Merge& merge) const { return objection(merge) == nullptr; }

 private:
  struct Needs {
    bool is_compressed = false;
    bool is_input = false;
    bool is_output = false;
    bool whole_rows = false;
  };

  const Computation& computation_;
  std::vector<Needs> needs_;
};

/// Why merged() cannot carry these out; empty if it can. It is not linked into an exercise.
std::string why_unmergeable(const Computation& computation, const std::vector<Merge>& merges);

/// Points each operand in a guest at its home, and drops the copies that then do nothing. A host lives for as
/// long as it or any of its guests did. The guests stay declared. The check calls this, and it is not
/// linked into an exercise.
Computation merged(Computation computation, const std::vector<Merge>& merges);

/// Drops the matrices that no command mentions, and numbers the rest, and the commands, afresh.
Computation renumbered(Computation computation);

}  // namespace convlab::graph
