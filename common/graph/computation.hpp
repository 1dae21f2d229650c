/// @file
/// A computation: some matrices, and a list of commands on rectangles of them.
#pragma once

#include <array>
#include <compare>
#include <string>
#include <tuple>
#include <vector>

#include "compat/members.hpp"

/// Computations on matrices, and chapter 6, which analyses and optimises them.
namespace convlab::graph {

/// The numbers from `begin` up to, but not including, `end`. The text of a computation includes both ends:
/// its `2:4` is `{2, 5}`.
struct Range {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }  ///< How many it holds.
  /// Whether it holds all of `other`.
  bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
  /// Whether some number is in both.
  bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  auto operator<=>(const Range&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// A rectangle of one matrix. The default, which is in matrix 0, is *empty*, and stands for no operand.
struct Submatrix {
  int matrix = 0;
  Range rows;
  Range cols;

  bool is_empty() const { return matrix == 0; }  ///< Whether it is no operand.
  long elements() const { return static_cast<long>(rows.size()) * cols.size(); }  ///< Its area.
  CONVLAB_FORMER_METHOD(cells, elements)
  /// Whether it holds every element of `other`.
  bool contains(const Submatrix& other) const {
    return matrix == other.matrix && rows.contains(other.rows) && cols.contains(other.cols);
  }
  /// Whether some element is in both.
  bool overlaps(const Submatrix& other) const {
    return matrix == other.matrix && rows.overlaps(other.rows) && cols.overlaps(other.cols);
  }
  auto operator<=>(const Submatrix&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// The size of a matrix of floats.
struct Matrix {
  int rows = 0;
  int cols = 0;

  long bytes() const { return 4L * rows * cols; }  ///< What it takes while it is allocated.
  bool operator==(const Matrix&) const = default;
};

/// How a component treats its target, in one direction.
struct Behaviour {
  bool adds = false;               ///< It adds to the target, and does not overwrite it.
  bool may_work_in_place = false;  ///< The target may be the very same elements as the main source.

  bool operator==(const Behaviour&) const = default;
};

/// A layer of a network. What it computes is of no concern to an analysis.
struct Component {
  std::string name;
  Behaviour forward;
  Behaviour backward;
  bool needs_whole_rows = false;  ///< Its operands must have no gaps between their rows.
  // Only a compiler asks about these three. Once it has emitted a backprop, the command itself shows them.
  bool has_weights = false;   ///< There is something in it to train.
  bool needs_input = false;   ///< To go backwards, it must see its input again.
  bool needs_output = false;  ///< The same for its output.

  bool operator==(const Component&) const = default;
  auto fields() {
    return std::tie(name, forward, backward, needs_whole_rows, has_weights, needs_input, needs_output);
  }
};

/// What a command does. T is its target, and S its first source.
enum class Kind {
  allocate,    ///< Sets memory aside for T, a whole matrix. Its elements are undefined.
  free,        ///< Gives back the memory of T, a whole matrix.
  input,       ///< Allocates T, a whole matrix, and fills it with the user's data.
  output,      ///< Shows S, a whole matrix, to the user, who may go on looking while it is left alone.
  fill,        ///< T = alpha.
  copy,        ///< T = alpha·S. If S has one row, that serves for every row of T.
  add,         ///< T += alpha·S, likewise.
  sum,         ///< T, which is one row, += alpha times the sum of the rows of S.
  propagate,   ///< A component goes forwards from S to T.
  backprop,    ///< A component goes backwards, from its input, output and output gradient, to T.
  compress,    ///< Packs T, a whole matrix, away. Its values are kept, but it cannot be used.
  decompress,  ///< Unpacks it.
  marker,      ///< Nothing.
  repeat,      ///< Goes back to the label. It can only come last, and analyses cover one time round.
};

/// One step of a computation. Operands that it does not need are empty.
struct Command {
  Kind kind = Kind::marker;
  Submatrix target;
  std::array<Submatrix, 3> sources{};
  float alpha = 1;
  int component = 0;           ///< An index into Computation::components.
  bool updates_model = false;  ///< A backprop that also changes the component's weights.
  std::string label;           ///< What only the text needs: a node's name, or a marker's words.
  int number = -1;             ///< The 7 of its `c7:`. It stays with the command as passes move it.

  /// Whether it runs a component.
  bool calls() const { return kind == Kind::propagate || kind == Kind::backprop; }
  /// The source that the target is made from: the output gradient of a backprop, and otherwise the first.
  const Submatrix& main_source() const { return sources[kind == Kind::backprop ? 2 : 0]; }
  /// The target, then the sources.
  std::array<Submatrix, 4> operands() const { return {target, sources[0], sources[1], sources[2]}; }
  bool operator==(const Command&) const = default;
  auto fields() { return std::tie(kind, target, sources, alpha, component, updates_model, label, number); }
};

/// The commands run in order. Each matrix is allocated at most once.
struct Computation {
  std::vector<Matrix> matrices{Matrix{}};  ///< `matrices[3]` is `m3`. The first is 0×0, for empty operands.
  std::vector<Component> components;
  std::vector<Command> commands;

  /// All of a matrix.
  Submatrix whole(int matrix) const {
    return {matrix, {0, matrices[matrix].rows}, {0, matrices[matrix].cols}};
  }
  /// Whether an operand is all of its matrix.
  bool is_whole(const Submatrix& part) const { return !part.is_empty() && part == whole(part.matrix); }
  /// Declares a matrix, and returns all of it.
  Submatrix add_matrix(int rows, int cols) {
    matrices.push_back({rows, cols});
    return whole(static_cast<int>(matrices.size()) - 1);
  }
  /// That of a propagate's or a backprop's component.
  Behaviour behaviour(const Command& command) const {
    const Component& component = components[command.component];
    return command.kind == Kind::propagate ? component.forward : component.backward;
  }
  bool operator==(const Computation&) const = default;
  auto fields() { return std::tie(matrices, components, commands); }
};

}  // namespace convlab::graph
