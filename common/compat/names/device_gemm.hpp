// The end of 05_gemm/device_gemm.hpp.
#pragma once

namespace convlab::gemm {

constexpr int tiles_for(int count, int tile) {
  return ceil_div(count, tile);
}

}  // namespace convlab::gemm
