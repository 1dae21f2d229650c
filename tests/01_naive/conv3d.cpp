#include "01_naive/naive.hpp"
#include "tests/judge/conv_mistakes.hpp"

namespace convlab::naive::conv3d_check {

constexpr auto student_conv3d = STUDENT(conv3d);

void convolve(const Convolution& problem, View<float, 5> output) {
  student_conv3d(as_volume(problem.input.view()), as_volume(problem.filter.view()), problem.window,
                 as_volume(output));
}

const ConvCheck check{.dimensions = 3, .convolve = convolve, .mistakes = common_mistakes()};

TEST_CASE("conv3d: no padding") {
  std::vector<ConvShape> shapes = random_shapes(40, {.dimensions = 3, .input = 7});
  shapes.emplace_back();
  REQUIRE(accept(check.run(shapes)));
}

TEST_CASE("conv3d: padding") {
  REQUIRE(accept(check.run(random_shapes(40, {.dimensions = 3, .input = 5, .filter = 3, .padding = 2}))));
}

TEST_CASE("conv3d: stride") {
  REQUIRE(accept(check.run(random_shapes(50, {.dimensions = 3, .input = 9, .stride = 3, .padding = 2}))));
}

}  // namespace convlab::naive::conv3d_check
