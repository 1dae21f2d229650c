#include "tests/07_backprop/gradient_cases.hpp"

#include <fmt/format.h>

#include <cmath>

#include "check/tolerance.hpp"
#include "conv/gradient_oracle.hpp"

namespace convlab::backprop {
namespace {

// `where` begins the message of a failure.
std::optional<Failure> compare_dot_products(const ConvCheck& check, Tensor<float, 5> Convolution::*array,
                                            const Convolution& problem, const char* where) {
  const ConvShape shape = problem.shape();
  const Expected outputs = oracle(problem, shape.output_extents());
  double forwards = 0;
  double magnitude = 0;
  for (std::size_t i = 0; i < outputs.values.size(); ++i) {
    forwards += outputs.values[i] * problem.output_gradient.data()[i];
    magnitude += outputs.limits[i] * std::abs(problem.output_gradient.data()[i]);
  }
  // The oracle's limits are its terms' magnitudes times its own bound. A gradient's sums differ in length.
  const long terms = array == &Convolution::input ? problem.filter.size() / shape.C
                                                  : problem.output_gradient.size() / shape.K;
  const double limit = magnitude / rounding_bound(shape.taps() + 1) * rounding_bound(terms + 1);

  return on_case(check.describe(shape), [&]() -> std::optional<Failure> {
    Tensor<float, 5> gradient((problem.*array).extents(), unwritten());
    check.convolve(problem, gradient);
    double backwards = 0;
    for (long i = 0; i < gradient.size(); ++i)
      backwards += double{gradient.data()[i]} * (problem.*array).data()[i];
    if (is_close(backwards, forwards, limit)) return std::nullopt;
    return Failure{.summary = fmt::format(
                       "{} {} fails the adjoint test: its dot product is {:.7g}, expected {:.7g} ± {:.1g}",
                       where, check.gradient->name, backwards, forwards, limit)};
  });
}

}  // namespace

std::optional<Failure> adjoint_test(const ConvCheck& check, Tensor<float, 5> Convolution::*array,
                                    const ConvShape& shape) {
  Random random(part_seed());
  Convolution problem = random_backward_problem(shape, random);
  if (auto failure =
          compare_dot_products(check, array, problem, "Small cases are right, but on this larger one"))
    return failure;
  // Pooling and ReLU leave gradients like this, and a fast solution skips the zeros.
  for (float& gradient : problem.output_gradient) gradient = random.integer(1, 4) == 1 ? gradient : 0;
  return compare_dot_products(check, array, problem,
                              "Cases with no zeros are right, but when most of output_gradient is 0,");
}

std::vector<ConvShape> plain_shapes() {
  std::vector<ConvShape> shapes = random_shapes(15, {.input = 6, .filter = 3});
  shapes.push_back(layer_shape({1, 1, 1}, {4, 6}, {2, 3}, {}));
  return shapes;
}

std::vector<ConvShape> strided_shapes() {
  return {{.input = {1, 1, 5}, .filter = {1, 1, 3}, .window = {.cols = {2}}},
          {.input = {1, 1, 8}, .filter = {1, 1, 3}, .window = {.cols = {2}}},
          {.input = {1, 6, 5}, .filter = {1, 2, 2}, .window = {.rows = {3}, .cols = {2}}},
          {.input = {1, 7, 8}, .filter = {1, 3, 2}, .window = {.rows = {2}, .cols = {3}}}};
}

std::vector<ConvShape> windowed_shapes(int images, int channels) {
  std::vector<ConvShape> shapes = random_shapes(30, {.input = 7,
                                                     .filter = 3,
                                                     .stride = 3,
                                                     .padding = 2,
                                                     .dilation = 2,
                                                     .images = images,
                                                     .channels = channels});
  // The usual layer keeps the size, and may well have a path of its own.
  shapes.push_back(layer_shape({images, channels, channels}, {4, 5}, {3, 3}, {1, 1, 1, 1}));
  shapes.push_back({images, channels, 1, {1, 6, 8}, {1, 3, 2}, {{}, {2}, {3, 1}}});
  return shapes;
}

}  // namespace convlab::backprop
