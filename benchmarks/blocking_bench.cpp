// The ladder in chapter 1's lesson: conv_layer, then conv_simd with larger and larger register blocks.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "benchmarks/solutions.hpp"
#include "check/compare.hpp"
#include "conv/algorithm.hpp"
#include "conv/layer_set.hpp"
#include "conv/spot_check.hpp"
#include "tensor/random.hpp"

namespace convlab {
namespace {

using Rungs = std::vector<std::pair<std::string, Algorithm*>>;

Algorithm* simd_with_block(const std::string& filters, int vectors) {
  const Course course(course_folder("chapters"));
  Recipe recipe = fast_recipe({&course.select_one("conv_simd")}, course_folder("solutions"));
  std::string& text = recipe.sources.front().text;
  const auto replace = [&](const std::string& from, const std::string& to) {
    text.replace(text.find(from), from.size(), to);
  };
  if (!filters.empty()) replace("lanes == 16 ? 8 : 4", filters);
  if (vectors == 1) replace("left == 4 ? 2 : std::min(left, 3)", "1");
  return LoadedModule(recipe).function<Algorithm>("convolve");
}

void climb(benchmark::State& state, const Rungs& rungs) {
  const ConvShape shape = layer_set.front().shape(1);
  Random random(1);
  const Convolution problem = random_convolution(shape, true, random);
  for ([[maybe_unused]] const auto iteration : state) {
    for (const auto& [name, algorithm] : rungs) {
      Tensor<float, 5> output(shape.output_extents(), unwritten());
      const Timer timer;
      algorithm(problem.input, problem.filter, problem.bias, problem.window, 1, output, {});
      state.counters[name] =
          std::max<double>(state.counters[name], shape.operations() / timer.seconds() / 1e9);
      if (spot_check(problem, output, 0, random)) throw std::runtime_error(name + " is wrong");
    }
  }
}

}  // namespace
}  // namespace convlab

int main(int argc, char** argv) try {
  using namespace convlab;
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("counters", "GFLOP/s, for blocks of filters x vectors");
  const Rungs rungs{{"conv_layer", load_solution("conv_layer").function<Algorithm>("convolve")},
                    {"1x1", simd_with_block("1", 1)},
                    {"1x3", simd_with_block("1", 3)},
                    {"4x3", simd_with_block("4", 3)},
                    {"full", simd_with_block("", 3)}};
  benchmark::RegisterBenchmark(layer_set.front().name().c_str(), climb, rungs)->Iterations(20);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
