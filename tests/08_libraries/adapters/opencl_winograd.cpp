#include "opencl/kernel_adapter.hpp"
#include "tests/08_libraries/winograd_job.hpp"

namespace convlab::libraries {
namespace {

KernelSizes tuned;

void use_sizes(KernelSizes sizes) {
  tuned = sizes;
}

constexpr auto as_three_kernels = [](const auto& call) {
  WinogradJob layer(call.shape(), tuned, false);
  layer.job.is_simulated = false;
  layer.whole_layer(call.input, call.filter, call.bias, __builtin_nanf(""));
  const opencl::JobResult result = opencl::run_job(convlab_kernel_file, std::move(layer.job));
  if (!result.refusal)
    result.buffers.back().bytes.copy(reinterpret_cast<char*>(call.output.data()),
                                     call.output.size() * sizeof(float));
  return Account{result.refusal, result.device, result.run.seconds};
};

}  // namespace

CONVLAB_ADAPTER(opencl::offer_jobs(), OFFER(use_sizes), offer("device", opencl::chosen_device_name),
                offer_algorithm(as_three_kernels))

}  // namespace convlab::libraries
