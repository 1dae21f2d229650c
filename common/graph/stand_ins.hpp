/// @file
/// Components for a network whose weights we lack, and the comparison of two computations by running them.
#pragma once

#include <cstdint>

#include "graph/executor.hpp"

namespace convlab::graph {

/// Something that can be seen from outside: an output, or an update of the model.
struct Effect {
  Kind kind = Kind::output;
  std::string name;          ///< The node's or the component's.
  std::uint64_t digest = 0;  ///< Of every value that went into it.
  bool is_defined = true;    ///< None of them was NaN.
  bool is_kept = true;       ///< An output that is still there, unchanged, at the end.
};

/// Each stand-in reads every element of its sources, and adds to or overwrites every element of its target,
/// as the real one does. Each result depends on all that was read, so no change to a value goes unseen.
class StandIns : public Network {
 public:
  explicit StandIns(const Computation& computation) : computation_(computation) {}

  void input(const Command& command, Target target) override;
  void output(const Command& command, Source source) override;
  void propagate(const Command& command, Source input, Target output) override;
  void backprop(const Command& command, Source input, Source output, Source output_gradient,
                Target input_gradient) override;

  /// The effects, in order, once `executor` has finished.
  std::vector<Effect> effects(Executor& executor) const;

 private:
  const Computation& computation_;
  std::uint64_t inputs_ = 0;
  std::vector<Effect> effects_;
  std::vector<Submatrix> outputs_;  // For each effect; empty for an update.
};

/// Runs a computation on stand-ins. Throws LifetimeError.
std::vector<Effect> effects_of(const Computation& computation, const std::vector<long>& offsets = {});

/// How `actual` falls short of `expected`, or empty if it does not. NaN equals nothing.
std::string why_different(const std::vector<Effect>& expected, const std::vector<Effect>& actual);

}  // namespace convlab::graph
