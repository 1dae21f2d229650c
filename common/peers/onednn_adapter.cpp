// Offers oneDNN as a module, so that `convlab bench` times it exactly as it times a student's code.
#include "conv/algorithm.hpp"
#include "peers/onednn.hpp"
#include "peers/onednn_backward.hpp"

namespace convlab {
namespace {

std::unique_ptr<OneDnnConvolution> prepared;

void prepare(ConvShape shape, View<const float, 5> filter, View<const float, 1> bias, int threads) {
  prepared = std::make_unique<OneDnnConvolution>(shape, filter, bias, threads);
}

Account convolve(View<const float, 5> input, View<const float, 5> /*filter*/, View<const float, 1> /*bias*/,
                 Window3 /*window*/, int /*groups*/, View<float, 5> output, Team /*team*/) {
  prepared->run(input, output);
  return {};
}

}  // namespace

CONVLAB_ADAPTER(OFFER(prepare), OFFER(convolve), OFFER(onednn_gradients))

}  // namespace convlab
