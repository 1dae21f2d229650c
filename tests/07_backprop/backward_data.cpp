#include "07_backprop/backprop.hpp"
#include "tests/07_backprop/gradient_cases.hpp"
#include "tests/07_backprop/gradient_checks.hpp"

namespace convlab::backprop::backward_data_check {

constexpr auto student_backward = STUDENT(backward_data);

ConvCheck check() {
  return input_gradient_check([](const Convolution& problem, View<float, 5> gradient) {
    student_backward(as_layer(problem.output_gradient.view()), as_layer(problem.filter.view()),
                     plane_window(problem), problem.groups, as_layer(gradient));
  });
}

TEST_CASE("backward_data: one plane") {
  REQUIRE(accept(check().run(plain_shapes())));
}

TEST_CASE("backward_data: any window") {
  REQUIRE(accept(check().run(random_shapes(15, {.input = 6, .filter = 3, .padding = 2}))));
  REQUIRE(accept(check().run(strided_shapes())));
  REQUIRE(accept(check().run(windowed_shapes(1, 1))));
}

TEST_CASE("backward_data: channels and groups") {
  // With as many filters as channels, exchanged axes give values that name the mistake, and not a bad index.
  std::vector<ConvShape> square = random_shapes(8, {.input = 4, .filter = 2, .images = 2});
  for (ConvShape& shape : square) shape.C = shape.K = 2;
  REQUIRE(accept(check().run(square)));
  REQUIRE(accept(check().run(windowed_shapes(2, 3))));
  REQUIRE(accept(check().run(random_shapes(
      20, {.input = 4, .filter = 2, .stride = 2, .padding = 1, .images = 2, .channels = 3, .groups = 3}))));
  REQUIRE(accept(adjoint_test(check(), &Convolution::input, large_shape)));
}

}  // namespace convlab::backprop::backward_data_check
