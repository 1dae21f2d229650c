// The end of 08_libraries/cpu_winograd.hpp.
#pragma once

namespace convlab::libraries {

constexpr int blocks_of(int channels) {
  return ceil_div(channels, block_channels);
}

}  // namespace convlab::libraries
