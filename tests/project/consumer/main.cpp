// Saves the float64 oracle's answer for a small convolution, and reads it back.
#include <cstdio>

#include "conv/oracle.hpp"
#include "io/npy.hpp"

int main(int /*argc*/, char** argv) try {
  using namespace convlab;
  const Convolution problem{.input = Tensor<float, 5>({1, 1, 1, 4, 4}, 2),
                            .filter = Tensor<float, 5>({1, 1, 1, 3, 3}, 1),
                            .bias = Tensor<float, 1>({1})};
  const Expected sums = oracle(problem, problem.shape().output_extents());
  write_npy(argv[1], {{2, 2}, {sums.values.begin(), sums.values.end()}});
  std::printf("Each sum is %g.\n", read_npy(argv[1]).values.back());
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
