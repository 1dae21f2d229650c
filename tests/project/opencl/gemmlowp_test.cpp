// The reference solution's requantization, and the check's oracle, against gemmlowp itself.
#include "tests/04_opencl/fixed_point.hpp"
#include "tests/04_opencl/scaling_cases.hpp"
#include "tests/project/support/kernel_file.hpp"

#if __has_include(<gemmlowp/fixedpoint/fixedpoint.h>)
#include <gemmlowp/fixedpoint/fixedpoint.h>
#define HAS_GEMMLOWP
#endif

namespace convlab::opencl::gemmlowp_test {

TEST_CASE("requantize gives the known vectors") {
  if (!has_opencl_device()) return;
  ScalingCases cases;
  cases.add(7984, 1583594044, 9);
  cases.add(1, 1 << 30, 1);
  cases.add(-1, 1 << 30, 0);
  cases.add(-2, 1 << 30, 1);
  LoadedKernels solution(solution_of("requantize"));
  CHECK(values_in<int>(solution.output_of(cases.job(true), true)) == std::vector{12, 1, 0, -1});
}

TEST_CASE("requantize is bit-exact with gemmlowp on a million cases and the edges") {
#ifndef HAS_GEMMLOWP
  skip("libgemmlowp-dev is not installed");
#else
  if (!has_opencl_device()) return;
  Random random(1);
  ScalingCases cases;
  cases.add_edges();
  cases.add_ties(-30, 31);
  cases.add_random(1'000'000, 31, -30, 31, random);
  std::vector<int> truth;
  std::vector<int> oracle;
  for (std::size_t i = 0; i < cases.x.size(); ++i) {
    const int shift = cases.shift[i];
    const int raised = gemmlowp::ShiftLeft(cases.x[i], std::max(0, -shift));
    truth.push_back(gemmlowp::RoundingDivideByPOT(
        gemmlowp::SaturatingRoundingDoublingHighMul(raised, cases.multiplier[i]), std::max(0, shift)));
    oracle.push_back(Scaling{}(cases.x[i], cases.multiplier[i], shift));
  }
  CHECK(std::ranges::equal(oracle, truth));
  LoadedKernels solution(solution_of("requantize"));
  for (const bool is_simulated : {true, false})
    CHECK(
        std::ranges::equal(values_in<int>(solution.output_of(cases.job(is_simulated), is_simulated)), truth));
#endif
}

}  // namespace convlab::opencl::gemmlowp_test
