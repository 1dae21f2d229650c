#pragma once

#include "course/module.hpp"
#include "verdict/judge.hpp"

namespace convlab {

inline constexpr auto& run_card_races = run_gpu_benchmarks;

}  // namespace convlab
