// The four reference solutions on one machine, as methods_bench has timed them.
#pragma once

#include "08_libraries/choices.hpp"

namespace convlab::libraries {

// The exercises, by Method.
inline constexpr std::array<const char*, method_count> method_exercises{"conv_simd", "conv_gemm",
                                                                        "cpu_winograd", "fft_conv"};

inline std::vector<Timing> recorded_timings() {
  return {
#include "08_libraries/recorded_timings.inc"
  };
}

}  // namespace convlab::libraries
