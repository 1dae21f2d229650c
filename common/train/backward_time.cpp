#include "train/backward_time.hpp"

#include <algorithm>
#include <ctime>
#include <limits>

#include "tensor/random.hpp"

namespace convlab::train {
namespace {

// Other programs do not add to this. The process's clock would not do: under a limit on CPU time, it moves
// only every few milliseconds.
double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace

double backward_seconds(const Operations& operations) {
  constexpr int images = 16, C = 32, K = 64, side = 14;  // The layer conv2, which takes most of the time.
  constexpr Axis same{.pad_before = 1, .pad_after = 1};
  constexpr int most_turns = 10;
  constexpr double enough_seconds = 0.1;

  Random random(1);
  const Tensor<float, 4> input = random.tensor<4>({images, C, side, side});
  const Tensor<float, 4> filter = random.tensor<4>({K, C, 3, 3});
  Tensor<float, 4> output_gradient({images, K, side, side});
  // Pooling leaves one gradient in four, and ReLU half of those.
  for (float& gradient : output_gradient) gradient = random.integer(1, 8) == 1 ? random.uniform() : 0;
  Tensor<float, 4> input_gradient(input.extents());
  Tensor<float, 4> filter_gradient(filter.extents());
  Tensor<float, 1> bias_gradient({K});

  double best = std::numeric_limits<double>::infinity();
  double total = 0;
  for (int turn = 0; turn < most_turns && (turn < 2 || total < enough_seconds); ++turn) {
    const double start = thread_seconds();
    operations.backward_filter(input, output_gradient, {same, same}, filter_gradient, bias_gradient);
    operations.backward_data(output_gradient, filter, {same, same}, input_gradient);
    const double seconds = thread_seconds() - start;
    best = std::min(best, seconds);
    total += seconds;
  }
  return best;
}

}  // namespace convlab::train
