// The ideas in the cpu_winograd solution, in the lesson's order, and the edits that take each one out.
#pragma once

#include <string>
#include <vector>

namespace convlab {

enum class Timed { everything, layer_and_layouts, layer_alone };

struct Rung {
  std::string name;
  Timed timed = Timed::everything;
  int threads = 1;
  std::vector<std::pair<std::string, std::string>> undoing;
};

inline std::vector<Rung> ladder_rungs() {
  using enum Timed;
  return {{"channels in lanes", everything},
          {"a register tile",
           everything,
           1,
           {{"register_tiles = 6", "register_tiles = 1"}, {"lanes == 16 ? 4 : 2", "1"}}},
          {"weights prepared once", layer_and_layouts},
          {"no change of layout", layer_alone},
          {"runs of tiles", layer_alone, 1, {{"? 24 : 48", "? tiles : tiles"}}},
          {"prefetching", layer_alone, 1, {{"__builtin_prefetch(line);", ""}}},
          {"a tile for each layer", layer_alone, 1, {{"return best;", "return 4;"}}},
          {"two threads", layer_alone, 2}};
}

}  // namespace convlab
