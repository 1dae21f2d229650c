// A race as a table, and the speed points that it earns.
#pragma once

#include "bench/race.hpp"
#include "workbook/terminal.hpp"

namespace convlab {

struct SpeedMark {
  std::optional<int> points;  // None if this race cannot decide them.
  std::string explanation;
  double figure = 0;  // The goal's measure.
};

// For an exercise that has a speed goal.
SpeedMark mark_speed(const Race& race, const SpeedGoal& goal);

std::string race_table(const Race& race, const Style& style);

}  // namespace convlab
