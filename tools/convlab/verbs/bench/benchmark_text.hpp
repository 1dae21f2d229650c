// A benchmark as a table, and the speed points that it earns.
#pragma once

#include "tools/convlab/terminal/terminal.hpp"
#include "tools/convlab/verbs/bench/benchmark.hpp"

namespace convlab {

struct SpeedMark {
  std::optional<int> points;  // None if this benchmark cannot decide them.
  std::string explanation;
  double figure = 0;  // The goal's measure.
};

// For an exercise that has a speed goal.
SpeedMark mark_speed(const Benchmark& benchmark, const SpeedGoal& goal);

std::string benchmark_table(const Benchmark& benchmark, const Style& style);

}  // namespace convlab
