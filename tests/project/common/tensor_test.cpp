#include "tensor/tensor.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "tensor/random.hpp"
#include "tests/judge/catch.hpp"

namespace convlab::tensor_test {

Tensor<int, 3> counting_up() {
  Tensor<int, 3> tensor({2, 3, 4});
  std::iota(tensor.begin(), tensor.end(), 0);
  return tensor;
}

TEST_CASE("a tensor is row-major, and starts on a cache line") {
  const Tensor<int, 3> tensor = counting_up();
  CHECK(tensor(1, 2, 3) == 23);
  CHECK(tensor[1][0][2] == 14);
  CHECK(tensor.size() == 24);
  CHECK(reinterpret_cast<std::uintptr_t>(tensor.data()) % 64 == 0);
}

TEST_CASE("views share their elements, and copies do not") {
  Tensor<int, 3> tensor = counting_up();
  const Tensor<int, 3> copy = tensor;
  const View<int, 3> view = tensor;
  CHECK(view.slice(2, 1, 3)(1, 1, 0) == 17);
  CHECK(view.pick(1, 2)(1, 3) == 23);
  CHECK(view.transposed(0, 2)(3, 1, 0) == 7);
  CHECK(view.reversed(1)(0, 0, 1) == 9);
  CHECK(view.with_axis(1)(1, 0, 2, 0) == 20);
  view.reversed(2)(0, 0, 0) = -1;
  CHECK(tensor(0, 0, 3) == -1);
  CHECK(copy(0, 0, 3) == 3);
}

TEST_CASE("each axis is checked, even where the flat index would be inside") {
  const Tensor<int, 3> tensor = counting_up();
  CHECK_THROWS_AS(tensor(0, 0, 4), Fault);
  CHECK_THROWS_AS(tensor(1, -1, 0), Fault);
  CHECK_THROWS_AS(tensor(0, std::size_t{0} - 1, 0), Fault);
  CHECK_THROWS_AS(tensor[2], Fault);
  CHECK_THROWS_AS(tensor.view().slice(1, 2, 4), Fault);
  CHECK_THROWS_AS(tensor.view().slice(2, 1, 3)(0, 0, 2), Fault);
  CHECK_THROWS_AS((Tensor<int, 1>({-1})), Fault);
  CHECK_THROWS_AS((Tensor<int, 3>({1 << 30, 1 << 30, 1 << 30})), std::bad_alloc);
}

TEST_CASE("a seed fixes the random data") {
  Random first(7);
  Random again(7);
  Random other(8);
  const Tensor<float, 1> values = first.tensor<1>({4000});
  CHECK(std::ranges::equal(values, again.tensor<1>({4000})));
  CHECK(!std::ranges::equal(values, other.tensor<1>({4000})));
  const auto [least, most] = std::ranges::minmax(values);
  CHECK((least >= -1 && least < -0.99F && most < 1 && most > 0.99F));
}

}  // namespace convlab::tensor_test
