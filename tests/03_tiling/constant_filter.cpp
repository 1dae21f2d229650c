#include "tests/03_tiling/tiling_check.hpp"

namespace convlab::tiling::constant_filter_check {

const KernelCheck check = kernel_check("constant_filter", 2);

TEST_CASE("constant_filter: values") {
  REQUIRE(accept(check.run(ragged_planes())));
}

TEST_CASE("constant_filter: no global filter") {
  const Budget budget =
      loads_only({"input"}, "Declare the taps __constant__, and fill them with cudaMemcpyToSymbol.");
  REQUIRE(accept(check.run({centred({1, 3, 37}, {1, 3, 3}), centred({1, 20, 24}, {1, 7, 5})}, {budget})));
}

TEST_CASE("benchmark constant_filter: 8192x8192") {
  REQUIRE(accept(check.benchmark(timed_plane)));
}

}  // namespace convlab::tiling::constant_filter_check
