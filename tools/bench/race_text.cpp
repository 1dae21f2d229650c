#include "bench/race_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "system/text.hpp"

namespace convlab {
namespace {

// Below this the other threads had no core of their own, and a gain cannot be told from noise.
constexpr double least_useful_gain = 1.3;

std::string row(std::string_view name, const std::vector<std::string>& cells) {
  std::string text = fmt::format("  {:<16}", name);
  for (const std::string& cell : cells) text += fmt::format(" {:>11}", cell);
  return text + "\n";
}

// `of` reduces a figure over some heats to one number.
template <class Reduce>
std::vector<std::string> cells_of(const Race& race, Reduce of) {
  const auto speed = [&](auto seconds) {
    return fmt::format("{:.1f}",
                       of([&](const Heat& heat) { return heat.shape.operations() / seconds(heat) / 1e9; }));
  };
  std::vector<std::string> cells{speed([](const Heat& heat) { return heat.seconds; })};
  for (const std::string& peer : race.peers) {
    cells.push_back(speed([&](const Heat& heat) { return heat.peer_seconds.at(peer); }));
  }
  const double share =
      of([](const Heat& heat) { return heat.shape.operations() / heat.seconds / heat.peak; });
  cells.push_back(fmt::format("{:.0f}%", 100 * share));
  return cells;
}

}  // namespace

SpeedMark mark_speed(const Race& race, const SpeedGoal& goal) {
  double figure =
      race.mean([](const Heat& heat) { return heat.shape.operations() / heat.seconds / heat.peak; });
  std::string explanation = fmt::format("You reach {:.0f}% of the peak.", 100 * figure);
  if (goal.measure == SpeedGoal::Measure::scaling) {
    const double possible = race.mean([](const Heat& heat) { return heat.peak / heat.one_thread_peak; });
    if (possible < least_useful_gain) {
      return {std::nullopt, "The speed points need two free cores, and this run did not have them."};
    }
    const double gain =
        race.mean([](const Heat& heat) { return heat.peer_seconds.at(one_thread) / heat.seconds; });
    figure = std::max(0.0, (gain - 1) / (possible - 1));
    explanation =
        fmt::format("Your threads give {:.2f}× where the peak gives {:.2f}×: {:.0f}% of the possible gain.",
                    gain, possible, 100 * figure);
  }
  const int points = goal.points_for(figure);
  explanation += fmt::format(" That earns {} of {} speed points.", points, goal.points_for(HUGE_VAL));
  const auto next =
      std::ranges::find_if(goal.tiers, [&](const auto& tier) { return figure < tier.at_least; });
  if (next != goal.tiers.end())
    explanation += fmt::format(" The next {} come at {:.0f}%.", next->points, 100 * next->at_least);
  return {points, explanation, figure};
}

std::string race_table(const Race& race, const Style& style) {
  std::string text = style.wrap(
      fmt::format("{} with {}. Measured peak {:.0f} GFLOP/s at best, memory {:.0f} GB/s. Each case is judged "
                  "by the peak that was measured beside it.",
                  counted(race.threads, "thread"), race.vectors, race.peak() / 1e9, race.bandwidth / 1e9));
  std::vector<std::string> headings = race.peers;
  headings.insert(headings.begin(), "yours");
  headings.emplace_back("of peak");
  text += "\n" + style.paint(Ink::dim, row("GFLOP/s", headings));
  for (const bool is_marked : {true, false}) {
    for (const Heat& heat : race.heats) {
      if (heat.is_marked == is_marked)
        text += row(heat.name, cells_of(race, [&](auto figure) { return figure(heat); }));
    }
    if (is_marked) {
      text += style.paint(
          Ink::bold, row("geometric mean", cells_of(race, [&](auto figure) { return race.mean(figure); })));
    }
  }
  return text;
}

}  // namespace convlab
