#include "cuda/device_algorithm.hpp"
#include "cuda/device_call.hpp"
#include "tests/05_gemm/device_layer.hpp"

namespace convlab::gemm {

DeviceRun run(View<const float, 5> input, View<const float, 5> filter, View<const float, 1> bias,
              Window3 window, View<float, 5> output, RunOptions options) {
  const Layer layer = layer_of(input.extents(), filter.extents(), output.extents(), window);
  DeviceCall call(options);
  return call.run(implicit_gemm, call.input("input", input), call.input("filter", filter),
                  call.input("bias", bias), layer, call.output("output", output));
}

constexpr auto as_algorithm = [](const auto& call) {
  return account_of(run(call.input, call.filter, call.bias, call.window, call.output, {}));
};

CONVLAB_ADAPTER(offer("implicit_gemm", run), offer_algorithm(as_algorithm))

}  // namespace convlab::gemm
