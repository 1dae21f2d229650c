// The truth about a layer's gradient: its forward pass in float64, with one element moved at a time.
#pragma once

#include "07_backprop/backprop.hpp"

namespace convlab::backprop {

using Map = std::function<Vector(const Vector&)>;

// The slopes of <layer(x), upstream>, each between the points `below` under x and `above` over it.
inline Vector slopes(const Map& layer, const Vector& x, const Vector& upstream, double below, double above) {
  Vector result(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    Vector low = x;
    Vector high = x;
    low[i] -= below;
    high[i] += above;
    const double run = high[i] - low[i];
    low = layer(low);
    high = layer(high);
    for (std::size_t j = 0; j < upstream.size(); ++j) result[i] += (high[j] - low[j]) / run * upstream[j];
  }
  return result;
}

template <std::size_t Rank>
Vector in_double(const Tensor<float, Rank>& array) {
  return {array.begin(), array.end()};
}

}  // namespace convlab::backprop
