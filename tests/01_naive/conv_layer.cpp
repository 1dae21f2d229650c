#include "01_naive/naive.hpp"
#include "tests/judge/conv_mistakes.hpp"

namespace convlab::naive::conv_layer_check {

constexpr auto student_conv_layer = STUDENT(conv_layer);

void convolve(const Convolution& problem, View<float, 5> output) {
  student_conv_layer(as_layer(problem.input.view()), as_layer(problem.filter.view()), problem.bias,
                     {problem.window.rows, problem.window.cols}, problem.groups, as_layer(output));
}

const ConvCheck check{
    .is_layer = true, .has_bias = true, .convolve = convolve, .mistakes = common_mistakes()};

TEST_CASE("conv_layer: channels and bias") {
  std::vector<ConvShape> shapes = random_shapes(40, {.input = 6, .filter = 3, .images = 3, .channels = 4});
  shapes.emplace_back();
  REQUIRE(accept(check.run(shapes)));
}

TEST_CASE("conv_layer: stride and padding") {
  REQUIRE(accept(check.run(random_shapes(50, {.stride = 3, .padding = 2, .images = 2, .channels = 3}))));
}

TEST_CASE("conv_layer: dilation") {
  const ShapeRange range{.input = 10, .filter = 3, .stride = 2, .padding = 2, .dilation = 3, .channels = 2};
  REQUIRE(accept(check.run(random_shapes(50, range))));
}

TEST_CASE("conv_layer: groups") {
  const ShapeRange range{.input = 5,
                         .filter = 3,
                         .stride = 2,
                         .padding = 1,
                         .dilation = 2,
                         .images = 2,
                         .channels = 3,
                         .groups = 4};
  REQUIRE(accept(check.run(random_shapes(50, range))));
}

}  // namespace convlab::naive::conv_layer_check
