#include "01_naive/naive.hpp"
#include "tests/judge/conv_mistakes.hpp"

namespace convlab::naive::conv2d_check {

constexpr auto student_conv2d = STUDENT(conv2d);

void convolve(const Convolution& problem, View<float, 5> output) {
  student_conv2d(as_plane(problem.input.view()), as_plane(problem.filter.view()),
                 {problem.window.rows, problem.window.cols}, as_plane(output));
}

const ConvCheck check{.convolve = convolve, .mistakes = common_mistakes()};

TEST_CASE("conv2d: no padding") {
  std::vector<ConvShape> shapes = random_shapes(40, {.input = 9});
  shapes.push_back(layer_shape({1, 1, 1}, {1, 1}, {1, 1}, {}));
  shapes.push_back(layer_shape({1, 1, 1}, {19, 37}, {7, 5}, {}));
  REQUIRE(accept(check.run(shapes)));
}

TEST_CASE("conv2d: padding") {
  std::vector<ConvShape> shapes = random_shapes(50, {.input = 9, .filter = 5, .padding = 3});
  shapes.push_back(layer_shape({1, 1, 1}, {4, 5}, {3, 3}, {1, 1, 1, 1}));
  REQUIRE(accept(check.run(shapes)));
}

TEST_CASE("conv2d: stride") {
  REQUIRE(accept(check.run(random_shapes(60, {.input = 12, .stride = 3, .padding = 2}))));
}

}  // namespace convlab::naive::conv2d_check
