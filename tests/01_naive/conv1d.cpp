#include "01_naive/naive.hpp"
#include "tests/judge/conv_mistakes.hpp"

namespace convlab::naive::conv1d_check {

constexpr auto student_conv1d = STUDENT(conv1d);

void convolve(const Convolution& problem, View<float, 5> output) {
  student_conv1d(as_plane(problem.input.view())[0], as_plane(problem.filter.view())[0], as_plane(output)[0]);
}

TEST_CASE("conv1d: values") {
  const ConvCheck check{.dimensions = 1, .convolve = convolve, .mistakes = common_mistakes()};
  std::vector<ConvShape> shapes = random_shapes(30, {.dimensions = 1, .input = 40, .filter = 9});
  for (const auto& [W, S] : {std::pair(1, 1), {4, 1}, {3, 3}, {4, 2}, {5, 3}, {300, 70}}) {
    shapes.push_back({.input = {1, 1, W}, .filter = {1, 1, S}});
  }
  REQUIRE(accept(check.run(shapes)));
}

}  // namespace convlab::naive::conv1d_check
