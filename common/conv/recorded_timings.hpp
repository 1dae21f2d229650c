/// @file
/// Four ways to do a layer on one machine, as methods_bench has timed them.
#pragma once

#include <array>
#include <vector>

namespace convlab {

/// The exercises whose reference solutions were timed, in the order of each row's times.
inline constexpr std::array<const char*, 4> timed_exercises{"conv_simd", "conv_gemm", "cpu_winograd",
                                                            "fft_conv"};

/// The rows. A Row is an aggregate of the layer's {N, C, K, P, Q, R, S} and its four times in seconds.
template <class Row>
std::vector<Row> timing_rows() {
  return {
#ifndef DOXYGEN
#include "conv/recorded_timings.inc"
#endif
  };
}

}  // namespace convlab
