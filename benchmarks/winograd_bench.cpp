// cpu_winograd beside the fastest of oneDNN's algorithms, on the layer set and on layers outside it.
//
//   winograd_bench [--avx2]      holds both sides to AVX2
//
// Both have their filters prepared beforehand. They take turns, and each is given its best time.
#include <cmath>

#include "benchmarks/bar_chart.hpp"
#include "benchmarks/ratios.hpp"
#include "benchmarks/solutions.hpp"
#include "benchmarks/turns.hpp"
#include "check/compare.hpp"
#include "conv/algorithm.hpp"
#include "conv/layer_set.hpp"
#include "conv/spot_check.hpp"
#include "peers/onednn.hpp"
#include "peers/probe.hpp"
#include "tensor/random.hpp"

namespace convlab {
namespace {

// The largest error that is accepted, as a share of the outputs' root mean square.
constexpr double largest_error = 1e-3;

Ratios ratios;
BarChart chart{"One thread, in GFLOP/s of the direct method"};

struct Runners {
  LoadedModule ours = load_solution("cpu_winograd");
  LoadedModule probe{probe_recipe()};
};

// One library's way to do the layer.
struct Entrant {
  std::string name;
  std::function<void(View<float, 5> output)> in_nchw;
  std::function<void()> in_own_layout;
  double nchw_seconds = HUGE_VAL;
  double seconds = HUGE_VAL;
  double error = 0;
};

template <class Work>
void keep_best(double& best, Work work) {
  const Timer timer;
  work();
  best = std::min(best, timer.seconds());
}

std::vector<Entrant> entrants_for(const Runners& runners, const Convolution& problem, int threads) {
  runners.ours.function<Preparation>("prepare")(problem.shape(), problem.filter, problem.bias, threads);
  Algorithm* const convolve = runners.ours.function<Algorithm>("convolve");
  std::vector<Entrant> entrants{
      {"ours",
       [&problem, convolve, threads](View<float, 5> output) {
         convolve(problem.input, problem.filter, problem.bias, problem.window, 1, output, {threads});
       },
       [repeat = runners.ours.function<void(Team)>("repeat"), threads] { repeat({threads}); }}};
  for (const OneDnnMethod method : onednn_methods(problem.shape(), threads)) {
    const auto peer =
        std::make_shared<OneDnnConvolution>(problem.shape(), problem.filter, problem.bias, threads, method);
    entrants.push_back({method == OneDnnMethod::direct ? "direct" : "winograd",
                        [&problem, peer](View<float, 5> output) { peer->run(problem.input, output); },
                        [peer] { peer->repeat(); }});
  }
  return entrants;
}

void time_case(benchmark::State& state, const Runners& runners, const ConvShape& shape, int threads,
               const std::string& set) {
  Random random(1);
  const Convolution problem = random_convolution(shape, true, random);
  std::vector<Entrant> entrants = entrants_for(runners, problem, threads);
  Tensor<float, 5> output(shape.output_extents());
  for (Entrant& entrant : entrants) {
    std::ranges::fill(output, unwritten());
    entrant.in_nchw(output);
    Random same_blocks(2);
    entrant.error = relative_error(problem, output, same_blocks);
    if (!(entrant.error <= largest_error))
      throw std::runtime_error(fmt::format("{} is wrong by {:.2g}", entrant.name, entrant.error));
  }

  double peak = 0;
  const auto multiply_add = runners.probe.function<decltype(probe::multiply_add)>("multiply_add");
  for ([[maybe_unused]] const auto iteration : state) {
    // A turn is several calls, so that no one's best time pays for what the last runner did to the caches.
    for (Entrant& entrant : entrants) {
      for (int call = 0; call < 5; ++call) keep_best(entrant.seconds, entrant.in_own_layout);
      keep_best(entrant.nchw_seconds, [&] { entrant.in_nchw(output); });
    }
    const Timer timer;
    const double operations = multiply_add({threads});
    peak = std::max(peak, operations / timer.seconds());
    state.SetIterationTime(entrants.front().seconds);
  }

  const Entrant& ours = entrants.front();
  const std::span<const Entrant> peers(entrants.begin() + 1, entrants.end());
  const Entrant& fastest = *std::ranges::min_element(peers, {}, &Entrant::seconds);
  state.SetLabel(fmt::format("{:.2f}× {:<8} {:4.0f} GFLOP/s; errors {:.0e} and {:.0e}",
                             fastest.seconds / ours.seconds, fastest.name,
                             shape.operations() / ours.seconds / 1e9, ours.error, fastest.error));
  const auto add = [&](const char* what, double ratio) {
    ratios.add(fmt::format("{}, {}: {}", set, counted(threads, "thread"), what), ratio);
  };
  add("to oneDNN's fastest", fastest.seconds / ours.seconds);
  add("the same, in NCHW",
      std::ranges::min(peers, {}, &Entrant::nchw_seconds).nchw_seconds / ours.nchw_seconds);
  add("to oneDNN's direct", peers.front().seconds / ours.seconds);
  add("to 4 × the peak", shape.operations() / ours.seconds / (4 * peak));
  if (threads > 1 || set != "layer set") return;
  chart.series = {"cpu_winograd", "oneDNN's fastest", "oneDNN's direct"};
  const auto speed = [&](const Entrant& entrant) { return shape.operations() / entrant.seconds / 1e9; };
  chart.rows.push_back({fmt::format("{} × {}², batch {}", shape.C, shape.input[1], shape.N),
                        {speed(ours), speed(fastest), speed(peers.front())}});
}

// Ragged channels, oblong images, a first layer and a last, none of which the solution was tuned on.
std::vector<ConvShape> other_layers() {
  const auto layer = [](int N, int C, int K, int H, int W) {
    ConvShape shape = Layer{"", C, 1}.shape(N);
    shape.K = K;
    shape.input = {1, H, W};
    return shape;
  };
  return {layer(1, 32, 64, 112, 112), layer(2, 96, 160, 35, 35), layer(4, 100, 70, 23, 41),
          layer(1, 384, 384, 13, 13), layer(16, 192, 192, 9, 9), layer(1, 48, 48, 90, 160),
          layer(32, 16, 32, 16, 16),  layer(1, 640, 320, 10, 12)};
}

}  // namespace
}  // namespace convlab

int main(int argc, char** argv) try {
  using namespace convlab;
  benchmark::Initialize(&argc, argv);
  const bool is_avx2 = argc > 1 && std::string_view(argv[1]) == "--avx2";
  if (is_avx2) {
    setenv("CONVLAB_TARGET_FLAGS", "-march=haswell -maes -DHWY_COMPILE_ONLY_STATIC", 1);
    setenv("DNNL_MAX_CPU_ISA", "AVX2", 1);
  }
  const Runners runners;
  benchmark::AddCustomContext("vectors",
                              runners.probe.function<decltype(probe::vector_target)>("vector_target")());
  benchmark::AddCustomContext("label",
                              "our speed over oneDNN's fastest; our direct-equivalent speed; the largest "
                              "errors, ours and its, over the outputs' RMS");
  for (const int threads : {1, 2}) {
    const auto add = [&](const std::string& name, const ConvShape& shape, const std::string& set) {
      const int turns = static_cast<int>(std::clamp(2e10 / shape.operations(), 5.0, 40.0));
      add_case(fmt::format("{}/batch:{}/threads:{}", name, shape.N, threads), turns, time_case, runners,
               shape, threads, set);
    };
    for (const int batch : {1, 8}) {
      for (const Layer& layer : layer_set) add(layer.name(), layer.shape(batch), "layer set");
    }
    for (const ConvShape& shape : other_layers())
      add(fmt::format("other_{}to{}x{}x{}", shape.C, shape.K, shape.input[1], shape.input[2]), shape,
          "others");
  }
  benchmark::RunSpecifiedBenchmarks();
  ratios.print();
  save_plot(chart, is_avx2 ? "race_avx2.svg" : "race.svg");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
