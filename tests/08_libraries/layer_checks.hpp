// What the checks of this chapter's three layers share.
#pragma once

#include <utility>

#include "check/tolerance.hpp"
#include "tests/judge/conv_mistakes.hpp"

namespace convlab::libraries {

// In units of the roundoff, for each tap. F(6×6) magnifies a rounding error 139 times in the root mean
// square, and a term meets about 48 roundings on its way. That makes 963 units for nine taps; this is over
// four times as much.
inline constexpr double winograd_growth = 500;

inline double winograd_error(const Convolution& problem) {
  return winograd_growth * unit_roundoff * static_cast<double>(problem.shape().taps());
}

inline ConvShape layer_of_3x3(Extents<3> images_channels_filters, Extents<2> input,
                              Padding padding = {1, 1, 1, 1}) {
  return layer_shape(images_channels_filters, input, {3, 3}, padding);
}

inline Expected oracle_with_relu(const Convolution& problem, const Extents<5>& output) {
  Expected expected = oracle(problem, output);
  for (double& value : expected.values) value = std::max(value, 0.0);
  return expected;
}

// The check of a layer's values, with a ReLU or without.
inline ConvCheck layer_values(bool has_relu) {
  ConvCheck check{
      .is_layer = true, .has_bias = true, .extra_error = winograd_error, .mistakes = common_mistakes()};
  if (!has_relu) {
    check.mistakes.push_back({"The ReLU is applied although this layer has none.", oracle_with_relu});
    return check;
  }
  const auto relu_first = [](Convolution problem, const Extents<5>& output) {
    const Tensor<float, 1> bias = std::exchange(problem.bias, Tensor<float, 1>(problem.bias.extents()));
    Expected expected = oracle_with_relu(problem, output);
    const View<double, 5> values(expected.values.data(), output);
    for_each_index(output, [&](const Extents<5>& at) { values.at(at) += bias(at[1]); });
    return expected;
  };
  check.answer = oracle_with_relu;
  check.mistakes = {{"The ReLU is missing: negative outputs must become 0.", oracle},
                    {"The ReLU comes before the bias. Add the bias first.", relu_first}};
  return check;
}

}  // namespace convlab::libraries
