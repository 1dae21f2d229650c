#include "conv/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "conv/spot_check.hpp"
#include "tensor/random.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::oracle_test {

// A 3×3 input of 1 to 9, under a 2×2 filter of 1 to 4.
Convolution small(Window3 window) {
  Convolution problem{Tensor<float, 5>({1, 1, 1, 3, 3}), Tensor<float, 5>({1, 1, 1, 2, 2}),
                      Tensor<float, 1>({1}), window};
  std::iota(problem.input.begin(), problem.input.end(), 1.0F);
  std::iota(problem.filter.begin(), problem.filter.end(), 1.0F);
  return problem;
}

std::vector<double> values_of(const Convolution& problem) {
  return oracle(problem, problem.shape().output_extents()).values;
}

Expected zeros(std::vector<int> extents) {
  const int count = std::accumulate(extents.begin(), extents.end(), 1, std::multiplies{});
  return {std::move(extents), std::vector<double>(count), std::vector<double>(count, 1e-6)};
}

TEST_CASE("the oracle gives sums worked on paper") {
  CHECK(values_of(small({})) == std::vector<double>{37, 47, 67, 77});
  CHECK(values_of(small({.rows = {2, 1, 0}, .cols = {2, 1, 0}})) == std::vector<double>{4, 18, 36, 77});
  CHECK(values_of(small({.rows = {.dilation = 2}, .cols = {.dilation = 2}})) == std::vector<double>{64});
}

TEST_CASE("a spot check accepts right outputs, and sees NaN anywhere and a wrong border") {
  Random random(3);
  const Axis padded{1, 1, 1};
  const Convolution problem =
      random_convolution({2, 6, 4, {1, 9, 7}, {1, 3, 3}, {{}, padded, padded}, 2}, true, random);
  Tensor<float, 5> output(problem.shape().output_extents());
  std::ranges::transform(values_of(problem), output.begin(),
                         [](double value) { return static_cast<float>(value); });
  CHECK(!spot_check(problem, output, 0, random));

  Tensor<float, 5> with_nan = output;
  with_nan(1, 2, 0, 3, 4) = NAN;
  CHECK(spot_check(problem, with_nan, 0, random));
  const View<float, 4> last_column = output.view().pick(4, 6);
  for_each_index(last_column.extents(), [&](const Extents<4>& at) { last_column.at(at) += 0.01F; });
  CHECK(spot_check(problem, output, 0, random));
}

TEST_CASE("NaN never passes") {
  CHECK(!is_close(NAN, 0, HUGE_VAL));
  CHECK(compare({0, NAN}, zeros({2})));
  CHECK(!compare({0, 1e-7F}, zeros({2})));
}

TEST_CASE("a comparison maps the wrong cells and names the worst") {
  const Failure failure = compare({0, 2, 0, 0, 0, -3}, zeros({2, 3})).value();
  CHECK(failure.summary == "2 of 6 outputs are wrong. Worst: output(1, 2) is -3, expected 0 ± 1e-06");
  CHECK(failure.picture == "· ✗ ·\n· · ✗");
  CHECK(failure.diagnosis.empty());
  CHECK(compare({0, unwritten()}, zeros({2})).value().picture == "· ?");
}

TEST_CASE("a pattern is named only where there is one") {
  REQUIRE_SAYS(error_pattern({1, 1, 1, 1, 0, 1, 1, 1, 1}, zeros({3, 3}), {}), "Only the border");
  REQUIRE_SAYS(error_pattern({0, 0, 1, 0, 0, 1, 0, 0, 1}, zeros({3, 3}), {}), "Only the last row or column");
  REQUIRE_SAYS(error_pattern({0, 0, 1, 1, 0, 0}, zeros({3, 1, 2}), {"filter"}), "filter 1");
  CHECK(error_pattern({1, 0, 0, 0, 1, 0, 0, 0, 0}, zeros({3, 3}), {}).empty());
}

}  // namespace convlab::oracle_test
