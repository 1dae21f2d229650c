// No prices: a layer takes as long, for each multiply-add, as the timed layers that are most like it.
#include <algorithm>
#include <cmath>

#include "08_libraries/choices.hpp"

namespace convlab::libraries {
namespace {

constexpr int traits = 4;

std::array<double, traits> traits_of(LayerSize layer) {
  return {0.5 * std::log(layer.C), std::log(layer.K), 0.3 * std::log(layer.P * layer.Q),
          std::log(layer.R * layer.S)};
}

}  // namespace

CostModel fit(const std::vector<Timing>& timings) {
  CostModel model;
  for (const auto& [layer, seconds] : timings) {
    for (const double trait : traits_of(layer)) model.push_back(trait);
    for (const double time : seconds) model.push_back(time / seconds[direct]);
  }
  return model;
}

Method choose(const CostModel& model, LayerSize layer, const std::vector<Method>& candidates) {
  const std::array<double, traits> own = traits_of(layer);
  return std::ranges::min(candidates, {}, [&](Method method) {
    double logarithms = 0;
    double weights = 0;
    for (std::size_t row = 0; row < model.size(); row += traits + std::size_t{method_count}) {
      if (model[row + traits + method] == 0) continue;
      double distance = 0.1;
      for (int i = 0; i < traits; ++i) distance += std::pow(model[row + i] - own[i], 2);
      logarithms += std::log(model[row + traits + method]) / std::pow(distance, 3);
      weights += 1 / std::pow(distance, 3);
    }
    return logarithms / weights;
  });
}

}  // namespace convlab::libraries
