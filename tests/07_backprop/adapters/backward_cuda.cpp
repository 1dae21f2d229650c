#include "07_backprop/device_backprop.hpp"
#include "cuda/device_call.hpp"
#include "tests/05_gemm/device_layer.hpp"

namespace convlab::backprop {

DeviceRun run(View<const float, 5> input, View<const float, 5> output_gradient, Window3 window,
              View<float, 5> filter_gradient, RunOptions options) {
  const Layer layer =
      gemm::layer_of(input.extents(), filter_gradient.extents(), output_gradient.extents(), window);
  DeviceCall call(options);
  return call.run(backward_cuda, call.input("input", input), call.input("output_gradient", output_gradient),
                  layer, call.output("filter_gradient", filter_gradient));
}

CONVLAB_ADAPTER(offer("backward_cuda", run))

}  // namespace convlab::backprop
