#pragma once

#include "08_libraries/choices.hpp"
#include "conv/recorded_timings.hpp"

namespace convlab::libraries {

inline constexpr auto& method_exercises = timed_exercises;
inline constexpr auto& recorded_timings = timing_rows<Timing>;

}  // namespace convlab::libraries
