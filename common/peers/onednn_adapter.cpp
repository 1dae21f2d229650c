// Offers oneDNN as a module, so that `convlab bench` times it exactly as it times a student's code.
#include <cmath>

#include "conv/algorithm.hpp"
#include "peers/onednn.hpp"
#include "peers/onednn_backward.hpp"
#include "tensor/timer.hpp"

namespace convlab {
namespace {

std::unique_ptr<OneDnnConvolution> prepared;

void prepare(ConvShape shape, View<const float, 5> filter, View<const float, 1> bias, int threads) {
  prepared = std::make_unique<OneDnnConvolution>(shape, filter, bias, threads);
}

// As an application would, this tries each method and keeps the fastest.
void prepare_fastest(ConvShape shape, View<const float, 5> filter, View<const float, 1> bias, int threads) {
  const Tensor<float, 5> input(shape.input_extents());
  Tensor<float, 5> output(shape.output_extents());
  double least = HUGE_VAL;
  for (const OneDnnMethod method : onednn_methods(shape, threads)) {
    auto candidate = std::make_unique<OneDnnConvolution>(shape, filter, bias, threads, method);
    double seconds = HUGE_VAL;
    for (int turn = 0; turn < 3; ++turn) {
      const Timer timer;
      candidate->run(input, output);
      seconds = std::min(seconds, timer.seconds());
    }
    if (seconds < least) prepared = std::move(candidate);
    least = std::min(least, seconds);
  }
}

Account convolve(View<const float, 5> input, View<const float, 5> /*filter*/, View<const float, 1> /*bias*/,
                 Window3 /*window*/, int /*groups*/, View<float, 5> output, Team /*team*/) {
  prepared->run(input, output);
  return {};
}

}  // namespace

CONVLAB_ADAPTER(OFFER(prepare), OFFER(prepare_fastest), OFFER(convolve), OFFER(onednn_gradients))

}  // namespace convlab
