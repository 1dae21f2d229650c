// Compiles a CUDA file as the simulator does, and names its kernels.
#include <cstdio>

#include "sim/compiler/cuda_to_ptx.hpp"
#include "sim/ptx/syntax.hpp"
#include "sim/source_text.hpp"

int main(int /*argc*/, char** argv) try {
  using namespace convlab::sim;
  const std::string text = cuda_to_ptx({.path = argv[1], .headers = CONVLAB_SIM_HEADERS});
  for (const auto& [symbol, function] : ptx::parse(text).functions) {
    if (function.is_kernel) std::puts(plain_name(symbol).c_str());
  }
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
