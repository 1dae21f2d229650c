// A cost model that picks the algorithm.
// Lesson: chapters/08_libraries/README.md, "Choosing without trying".
#include <algorithm>
#include <cmath>
#include <numeric>

#include "08_libraries/choices.hpp"

namespace convlab::libraries {
namespace {

// A method's time is a sum: so much of each kind of work, at a price that the machine sets.
constexpr int kinds = 5;
using Work = std::array<double, kinds>;

double whole(double count, double multiple) {
  return std::ceil(count / multiple) * multiple;
}

// Arithmetic, reading, writing, what is peculiar to the method, and a call's fixed cost.
Work work_of(Method method, LayerSize layer) {
  const double N = layer.N;
  const double C = layer.C;
  const double K = layer.K;
  const double taps = C * layer.R * layer.S;
  const double pixels = N * layer.P * layer.Q;
  if (method == direct) {
    // Its vectors run on through the padding, and filters outside a block of 8 reuse nothing.
    const double positions = N * whole(layer.P * (layer.Q + layer.S - 1), 16);
    return {positions * taps * K, pixels * C, pixels * K, positions * taps * (layer.K % 8), 1};
  }
  if (method == gemm) return {pixels * taps * K, pixels * taps, pixels * K, N * taps * K, 1};
  if (method == winograd) {
    const double tiled = N * whole(layer.P, 4) * whole(layer.Q, 4);
    return {tiled * C * whole(K, 16), pixels * whole(C, 16), pixels * whole(K, 16), C * K, 1};
  }
  // Tiles overlap by the filter's size, and each pair of a channel and a filter is transformed anew.
  const double pairs = N * C * K;
  return {pairs * (layer.P + layer.R) * (layer.Q + layer.S),
          pairs * layer.P * layer.Q * std::log2(layer.R * layer.S + 1), pairs * layer.R * layer.S, pairs, 1};
}

double cost_of(const Work& work, const double* prices) {
  return std::inner_product(work.begin(), work.end(), prices, 0.0);
}

// Least squares, with no price below 0: a negative one fits the timings and then predicts nonsense. Each step
// sets one price to its best, given the others.
void fit_prices(const std::vector<Work>& rows, double* prices) {
  for (int step = 0; step < 200 * kinds; ++step) {
    const int kind = step % kinds;
    double slope = 0;
    double curvature = 0;
    for (const Work& row : rows) {
      slope += row[kind] * (1 - cost_of(row, prices));
      curvature += row[kind] * row[kind];
    }
    if (curvature > 0) prices[kind] = std::max(0.0, prices[kind] + slope / curvature);
  }
}

}  // namespace

CostModel fit(const std::vector<Timing>& timings) {
  CostModel prices(method_count * kinds);
  for (const Method method : {direct, gemm, winograd, fft}) {
    // Divided by its own time, each row should cost 1. Otherwise the largest layer would set the prices.
    std::vector<Work> rows;
    for (const Timing& timing : timings) {
      if (timing.seconds[method] == 0) continue;
      for (double& amount : rows.emplace_back(work_of(method, timing.layer)))
        amount /= timing.seconds[method];
    }
    fit_prices(rows, &prices[method * kinds]);
  }
  return prices;
}

Method choose(const CostModel& model, LayerSize layer, const std::vector<Method>& candidates) {
  return std::ranges::min(
      candidates, {}, [&](Method method) { return cost_of(work_of(method, layer), &model[method * kinds]); });
}

}  // namespace convlab::libraries
