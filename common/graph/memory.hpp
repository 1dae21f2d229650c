/// @file
/// The memory that a computation takes as it runs. Time is counted in commands.
#pragma once

#include <algorithm>

#include "graph/computation.hpp"

namespace convlab::graph {

/// Some bytes that are needed for a while.
struct Block {
  long bytes = 0;
  Range life;
};

/// Each matrix's block. It lives from its allocation to its free, both included, or else to the end. One that
/// is never allocated has no bytes and no life.
inline std::vector<Block> blocks_of(const Computation& computation) {
  const int end = static_cast<int>(computation.commands.size());
  std::vector<Block> blocks(computation.matrices.size());
  for (int time = 0; time < end; ++time) {
    const Command& command = computation.commands[time];
    const int matrix = command.target.matrix;
    if (command.kind == Kind::allocate || command.kind == Kind::input)
      blocks[matrix] = {computation.matrices[matrix].bytes(), {time, end}};
    if (command.kind == Kind::free && blocks[matrix].bytes > 0) blocks[matrix].life.end = time + 1;
  }
  return blocks;
}

/// The most bytes that are ever allocated at once. A compressed matrix takes one or two for each element.
/// It is not linked into an exercise, which has Profile instead.
long peak_bytes(const Computation& computation);

/// The bytes in use at each time. A change or a question takes logarithmic time.
class Profile {
 public:
  explicit Profile(const std::vector<Block>& blocks) {
    for (const Block& block : blocks) {
      while (length_ < block.life.end) length_ *= 2;
    }
    nodes_.resize(2 * length_);
    for (const Block& block : blocks) add(block.life, block.bytes);
  }

  /// Adds `bytes`, which may be negative, at each of these times.
  void add(Range times, long bytes) { add(times, bytes, 1, {0, length_}); }

  /// The most that is in use at any of these times.
  long highest(Range times) const { return highest(times, 1, {0, length_}); }

  /// The most that is ever in use.
  long peak() const { return nodes_[1].highest; }

 private:
  // A segment tree: node i spans some times, and nodes 2i and 2i + 1 have half of them each.
  struct Node {
    long added = 0;    // At all of its times.
    long highest = 0;  // Not counting what its ancestors add.
  };

  void add(Range times, long bytes, int node, Range span) {
    if (times.size() <= 0 || !times.overlaps(span)) return;
    if (times.contains(span)) {
      nodes_[node].added += bytes;
      nodes_[node].highest += bytes;
      return;
    }
    const int middle = span.begin + span.size() / 2;
    add(times, bytes, 2 * node, {span.begin, middle});
    add(times, bytes, 2 * node + 1, {middle, span.end});
    nodes_[node].highest =
        nodes_[node].added + std::max(nodes_[2 * node].highest, nodes_[2 * node + 1].highest);
  }

  long highest(Range times, int node, Range span) const {
    constexpr long nothing = -(1L << 62);
    if (times.size() <= 0 || !times.overlaps(span)) return node == 1 ? 0 : nothing;
    if (times.contains(span)) return nodes_[node].highest;
    const int middle = span.begin + span.size() / 2;
    return nodes_[node].added + std::max(highest(times, 2 * node, {span.begin, middle}),
                                         highest(times, 2 * node + 1, {middle, span.end}));
  }

  int length_ = 1;
  std::vector<Node> nodes_;
};

/// The bytes of an arena that holds each block at its offset.
long arena_bytes(const std::vector<Block>& blocks, const std::vector<long>& offsets);

/// Two blocks that share a byte while both live, if there are any: the earlier, then the later.
std::vector<int> clashing_blocks(const std::vector<Block>& blocks, const std::vector<long>& offsets);

}  // namespace convlab::graph
