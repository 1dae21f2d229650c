// The lanes of a warp, and loops over them that use the processor's vectors.
#pragma once

#include <bit>
#include <cstdint>

#include "sim/report.hpp"

namespace convlab::sim::engine {

using Word = std::uint32_t;

// A value of any type.
using Bits = std::uint64_t;

// One word for each lane.
struct alignas(32) Words : std::array<Word, warp_size> {};

inline constexpr LaneMask all_lanes = ~LaneMask{0};

inline constexpr Words lane_bits = [] {
  Words bits{};
  for (int lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

inline int first_lane(LaneMask lanes) {
  return std::countr_zero(lanes);
}

inline bool has_lane(LaneMask lanes, int lane) {
  return (lanes >> lane & 1) != 0;
}

// Calls `visit(lane)` for each lane of a mask, lowest first.
template <class Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

// The same for all 32, with vectors. No lane may depend on another.
template <class Visit>
[[gnu::always_inline]] inline void for_all_lanes(Visit visit) {
#pragma GCC ivdep
#pragma GCC unroll 4
  for (int lane = 0; lane < warp_size; ++lane) visit(lane);
}

// All ones if the lane is in the mask, and otherwise 0.
inline Word lane_filter(LaneMask lanes, int lane) {
  return (lanes & lane_bits[lane]) != 0 ? ~Word{0} : 0;
}

// The bits of `fresh` where `filter` has ones, and those of `old` elsewhere.
template <class T>
T blended(T old, T fresh, T filter) {
  return (old & ~filter) | (fresh & filter);
}

// The lanes for which a test holds.
template <class Test>
[[gnu::always_inline]] inline LaneMask lanes_where(Test test) {
  LaneMask lanes = 0;
  for_all_lanes([&](int lane) { lanes |= -Word{test(lane)} & lane_bits[lane]; });
  return lanes;
}

#if defined(__x86_64__)
template <auto Function, class... Arguments>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] void with_wide_vectors(Arguments... arguments) {
  Function(arguments...);
}

// A function, compiled once more for AVX2 if this processor has that. So one build runs on any x86-64.
template <auto Function, class... Arguments>
auto fastest() -> void (*)(Arguments...) {
  __builtin_cpu_init();
  const bool has_them =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  return has_them ? with_wide_vectors<Function, Arguments...> : Function;
}
#else
template <auto Function, class... Arguments>
auto fastest() -> void (*)(Arguments...) {
  return Function;
}
#endif

}  // namespace convlab::sim::engine
