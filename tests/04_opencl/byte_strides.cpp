#include "tests/04_opencl/layer_check.hpp"

namespace convlab::opencl::byte_strides_check {

const LayerCheck check({.kernel = "byte_strides", .has_options = false});

// With no options there is only one build, so shapes cost little.
std::vector<ConvShape> shapes() {
  return {layer({2, 1}, {2, 2}, {2, 2}),
          layer({2, 1}, {3, 4}, {2, 2}),
          layer({2, 3}, {4, 3}, {2, 2}),
          layer({2, 2}, {4, 7}, {2, 2}, {}, {1, 2}),
          layer({2, 2}, {8, 5}, {2, 2}, {}, {3, 1}),
          layer({2, 3}, {9, 11}, {2, 2}, {}, {2, 3}),
          layer({2, 5}, {12, 37}, {2, 2}, {}, {2, 2})};
}

TEST_CASE("byte_strides: dense") {
  REQUIRE(accept(check.run_dense(shapes())));
}

TEST_CASE("byte_strides: with gaps") {
  REQUIRE(accept(check.run(shapes())));
}

TEST_CASE("byte_strides: on a device") {
  REQUIRE(accept(check.run_on_device(shapes().back())));
}

}  // namespace convlab::opencl::byte_strides_check
