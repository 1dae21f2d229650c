// The end of 03_tiling/tiling.hpp.
#pragma once

namespace convlab::tiling {

constexpr int tiles_for(int count, int tile) {
  return ceil_div(count, tile);
}

}  // namespace convlab::tiling
