#include <utility>

#include "tensor/random.hpp"
#include "tests/04_opencl/layer_check.hpp"

namespace convlab::opencl::vector_leftover_check {

// The first component of the first work-item is right, and some other component or work-item is not.
std::vector<Mistake> component_mistakes(int size) {
  const auto moving = [](std::string diagnosis, auto column_of) {
    return Mistake{std::move(diagnosis), [column_of](const Convolution& problem, const Extents<5>& output) {
                     const Expected right = oracle(problem, output);
                     Expected moved = right;
                     for (std::size_t element = 0; element < right.values.size(); ++element) {
                       const int q = static_cast<int>(element % output[4]);
                       moved.values[element] = right.values[element - q + column_of(q)];
                       moved.limits[element] = right.limits[element - q + column_of(q)];
                     }
                     return moved;
                   }};
  };
  return {moving("The stores move by VEC_SIZE from one work-item to the next, but the patches move by only "
                 "one output.",
                 [size](int q) { return q / size + q % size; }),
          moving("Every component of a vector gets the first component's sum. Each component needs its own "
                 "input element.",
                 [size](int q) { return q - q % size; }),
          {"The components of a vector read neighbouring input elements. They must read elements that are "
           "STRIDE_X columns apart.",
           [size](Convolution problem, const Extents<5>& output) {
             const int stride = std::exchange(problem.window.cols.stride, 1);
             Expected packed = oracle(problem, output);
             const Expected every = oracle(problem, {output[0], output[1], 1, output[3], output[4] * stride});
             for (std::size_t element = 0; element < packed.values.size(); ++element) {
               const std::size_t component = element % output[4] % size;
               packed.values[element] = every.values[(element - component) * stride + component];
               packed.limits[element] = every.limits[(element - component) * stride + component];
             }
             return packed;
           }}};
}

LayerCheck check_for(unsigned size, bool has_bias = true) {
  LayerCheck check({.kernel = "vector_leftover", .has_bias = has_bias, .vector_size = size});
  for (const Mistake& known : component_mistakes(static_cast<int>(size)))
    check.values.mistakes.push_back(known);
  return check;
}

TEST_CASE("vector_leftover: no borders") {
  REQUIRE(accept(check_for(4).run_dense({layer({1, 1}, {2, 10}, {2, 3}), layer({2, 2}, {3, 14}, {2, 3})})));
}

TEST_CASE("vector_leftover: whole vectors") {
  REQUIRE(accept(check_for(4).run({layer({1, 1}, {2, 10}, {2, 3}), layer({2, 2}, {3, 12}, {3, 3}, {1, 1})})));
  REQUIRE(accept(check_for(2, false).run({layer({2, 2}, {7, 15}, {3, 2}, {1, 2}, {2, 3})})));
}

TEST_CASE("vector_leftover: the leftover") {
  // Every leftover that 4 can have, a row shorter than one vector, and each other size.
  REQUIRE(accept(check_for(4).run({layer({1, 1}, {2, 7}, {1, 2}), layer({1, 2}, {2, 3}, {2, 3}, {0, 1}),
                                   layer({2, 1}, {3, 17}, {2, 3}, {0, 1}, {1, 2})})));
  Random random(case_seed());
  for (const int size : {3, 8, 16}) {
    const int Q = size * random.integer(1, 2) + random.integer(1, size - 1);
    REQUIRE(accept(check_for(size).run({layer({2, 2}, {3, Q}, {2, 3}, {1, 1})})));
  }
  // From tap to tap, each border passes through every component of the longest vector. In the middle
  // row, a load of a whole vector stays inside the tensor.
  REQUIRE(accept(check_for(16).run({layer({1, 1}, {3, 18}, {1, 16}, {0, 15})})));
}

TEST_CASE("vector_leftover: weights loaded once") {
  const ConvShape shape = layer({3, 2}, {5, 18}, {3, 3});
  const long work_items = element_count(shape.output_extents()) / 8;
  REQUIRE(accept(check_for(8).run_dense(
      {shape},
      {bytes_from("weights", work_items * shape.taps() * 4,
                  "Load a weight into a variable once, and multiply all VEC_SIZE elements by it.")})));
}

TEST_CASE("vector_leftover: on a device") {
  REQUIRE(accept(check_for(4).run_on_device(layer({3, 4}, {5, 14}, {3, 3}, {1, 1}))));
}

TEST_CASE("profile vector_leftover: 16x256x256") {
  check_for(4).profile();
}

}  // namespace convlab::opencl::vector_leftover_check
