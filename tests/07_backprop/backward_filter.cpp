#include "07_backprop/backprop.hpp"
#include "tests/07_backprop/gradient_cases.hpp"
#include "tests/07_backprop/gradient_checks.hpp"

namespace convlab::backprop::backward_filter_check {

constexpr auto student_backward = STUDENT(backward_filter);

void backward(const Convolution& problem, View<float, 5> filter_gradient, View<float, 1> bias_gradient) {
  student_backward(as_layer(problem.input.view()), as_layer(problem.output_gradient.view()),
                   plane_window(problem), problem.groups, as_layer(filter_gradient), bias_gradient);
}

ConvCheck filters() {
  return filter_gradient_check(for_filters(backward));
}

TEST_CASE("backward_filter: one plane") {
  REQUIRE(accept(filters().run(plain_shapes())));
}

TEST_CASE("backward_filter: a batch") {
  REQUIRE(accept(filters().run(random_shapes(20, {.input = 5, .filter = 3, .images = 3, .channels = 3}))));
}

TEST_CASE("backward_filter: any layer") {
  REQUIRE(accept(filters().run(strided_shapes())));
  REQUIRE(accept(filters().run(windowed_shapes(2, 2))));
  REQUIRE(accept(filters().run(random_shapes(
      20, {.input = 4, .filter = 2, .stride = 2, .padding = 1, .images = 2, .channels = 3, .groups = 3}))));
  REQUIRE(accept(adjoint_test(filters(), &Convolution::filter, large_shape)));
}

TEST_CASE("backward_filter: the bias") {
  REQUIRE(accept(bias_gradient_check(for_bias(backward))
                     .run(random_shapes(20, {.input = 5,
                                             .filter = 3,
                                             .stride = 2,
                                             .padding = 2,
                                             .images = 3,
                                             .channels = 2,
                                             .groups = 2}))));
}

}  // namespace convlab::backprop::backward_filter_check
