/// @file
/// The contracts of chapter 6's exercises.
///
/// A computation is described in graph/computation.hpp, and what an analysis yields in graph/analysis.hpp.
/// Every computation that you are given is well formed: its operands lie inside their matrices, and their
/// shapes agree. Nothing that you write should take longer because a matrix is larger.
#pragma once

#include <functional>

#include "graph/analysis.hpp"
#include "graph/memory.hpp"
#include "graph/merging.hpp"
#include "tensor/fault.hpp"

namespace convlab::graph {

/// Cuts each matrix at its own edges, and wherever an operand of any command begins or ends.
///
/// @return One Cuts for each of `computation.matrices`. Those of matrix 0, which is 0×0, are {0} and {0}.
std::vector<Cuts> split_points(const Computation& computation);

/// Numbers the pieces between the cuts.
///
/// @return Numbering::first, which has one more entry than there are matrices. Matrix 0 has no variable.
std::vector<int> first_variables(const std::vector<Cuts>& cuts);

/// The variables that make up a rectangle, in rising order. Its edges are among the cuts. It may be empty.
std::vector<int> variables_of(const Numbering& numbering, const Submatrix& part);

/// The variables of a whole matrix, in rising order.
std::vector<int> variables_of_matrix(const Numbering& numbering, int matrix);

/// A variable's matrix, rows and columns.
Submatrix extent_of(const Numbering& numbering, int variable);

/// A variable's name, as `m3(0:4,2:5)`, with both ends included. All of the rows or all of the columns are
/// a bare colon, as in `m3(0:4,:)`, and a whole matrix is `m3`.
std::string name_of(const Numbering& numbering, int variable);

/// A function that does what variables_of() does.
using VariablesOf = std::function<std::vector<int>(const Submatrix& part)>;

/// What each command reads and writes.
///
/// - A command reads its sources, and writes its target.
/// - But allocating, freeing, compressing and decompressing read and write nothing.
/// - An `add`, a `sum` and a component that adds read their target too.
/// - Writing a part of a matrix also reads that matrix, though none of its variables or sub-matrices.
/// - An output has side effects, and so has a backprop that updates the model.
std::vector<Accesses> accesses(const Computation& computation, const VariablesOf& variables_in);

/// Finds every flaw, each once, in any order. The three kinds are judged independently.
///
/// - `outside_lifetime`: a command names a matrix that is in the wrong state. An `allocate` or an `input`
///   needs one that has never been allocated, and a `decompress` a compressed one. All others need one that
///   is allocated, and neither freed nor compressed. A command does not change the state of such a matrix.
/// - `undefined_read`: a command reads a variable that no earlier command has written.
/// - `unused_value`: a command writes a variable, and no later one reads it before it is overwritten.
std::vector<Finding> checker(const Computation& computation, const Analysis& analysis);

/// Removes needless zeroing from a computation that has no error.
///
/// Like every pass, it must leave the outputs and the model's updates as they were, and make no error. It may
/// change `commands`, and nothing else.
///
/// **Budget:** an `add` becomes a `copy` if all of its target still holds the zeros of a `fill`. Then a
/// `fill` with 0 goes if none of its zeros is ever read. If only some are, you may fill those alone.
Computation remove_zeroing(const Computation& computation, const Analysis& analysis);

/// Allocates each matrix as late as can be, and frees it as early.
///
/// Inputs stay where they are. An output stays to the end, though you may free one that the computation
/// frees.
///
/// **Budget:** the least peak that can be had by moving allocations, frees, and the fills that come before a
/// matrix's first other use. A matrix that is only ever filled is not needed at all.
Computation lifetimes(const Computation& computation);

/// Chooses matrices that can live inside others. convlab::graph::merged() then rewrites the commands.
///
/// This is one *round*. You are called again, with a fresh analysis, until you return no merge. So you may
/// return a single merge each time. In one round no guest can have two homes, or be a host as well, and every
/// merge must be one that Restrictions allows.
///
/// A *candidate* is a command from S, its main source, to T, its target, where the two have one shape, no
/// earlier command touches a cell of T, and one of these holds:
///
/// - It is a `copy` with alpha 1. Afterwards no cell of S is used again, or no cell of either is written.
/// - It is any other `copy`, or a component that may work in place and does not add. Afterwards no cell of
///   S is used again, and no other source of this command overlaps S.
///
/// Merging makes S and T the same cells, so one of them must be a whole matrix. An output is in use until the
/// end.
///
/// You may make other merges too, if they are safe. A home may reach below its host, which then grows.
///
/// **Budget:** no round raises the peak. At the end no candidate is left between two whole matrices, and none
/// between a whole matrix and a part that would lower the peak.
std::vector<Merge> merge_variables(const Computation& computation, const Analysis& analysis);

/// Gives each block an offset in one arena, so that no two share a byte while both live.
///
/// Every size is a multiple of 4, and so must every offset be.
///
/// **Budget:** over a set of networks, the arenas are on average within 1.1 times the peak.
std::vector<long> memory_plan(const std::vector<Block>& blocks);

}  // namespace convlab::graph
