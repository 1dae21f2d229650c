// The ladder in chapter 8's lesson. Each rung is the cpu_winograd solution with all later ideas taken out of
// it.
#include "benchmarks/bar_chart.hpp"
#include "benchmarks/ladder_rungs.hpp"
#include "benchmarks/ratios.hpp"
#include "benchmarks/solutions.hpp"
#include "benchmarks/turns.hpp"
#include "check/compare.hpp"
#include "conv/algorithm.hpp"
#include "conv/layer_set.hpp"
#include "conv/spot_check.hpp"
#include "tensor/random.hpp"

namespace convlab {
namespace {

struct Runner {
  Rung rung;
  LoadedModule module;
  std::vector<double> speeds;  // For each case, in GFLOP/s.
};

std::vector<Runner> load_runners() {
  const Course course(course_folder("chapters"));
  std::vector<Runner> runners{{{.name = "chapter 2's layer"}, load_solution("winograd_layer")}};
  const std::vector<Rung> rungs = ladder_rungs();
  for (std::size_t i = 0; i < rungs.size(); ++i) {
    Recipe recipe = fast_recipe({&course.select_one("cpu_winograd")}, course_folder("solutions"));
    std::string& text = recipe.sources.front().text;
    for (const Rung& later : std::span(rungs).subspan(i + 1)) {
      for (const auto& [with, without] : later.undoing) text.replace(text.find(with), with.size(), without);
    }
    text +=
        "// " + rungs[i].name;  // Rungs with the same text would share a module, and so its prepared weights.
    runners.push_back({rungs[i], LoadedModule(recipe)});
  }
  return runners;
}

// Its output is checked before it is timed.
std::function<void()> ready_to_time(const Runner& runner, const Convolution& problem,
                                    Tensor<float, 5>& output) {
  const Team team{runner.rung.threads};
  if (runner.rung.timed != Timed::everything)
    runner.module.function<Preparation>("prepare")(problem.shape(), problem.filter, problem.bias,
                                                   team.threads);
  const auto in_nchw = [=, &problem, &output, convolve = runner.module.function<Algorithm>("convolve")] {
    convolve(problem.input, problem.filter, problem.bias, problem.window, 1, output, team);
  };
  std::ranges::fill(output, unwritten());
  in_nchw();
  Random random(2);
  if (!(relative_error(problem, output, random) <= 1e-3))
    throw std::runtime_error(runner.rung.name + " is wrong");
  if (runner.rung.timed != Timed::layer_alone) return in_nchw;
  return [team, repeat = runner.module.function<void(Team)>("repeat")] { repeat(team); };
}

void climb(benchmark::State& state, std::vector<Runner>* runners, const ConvShape& shape) {
  Random random(1);
  const Convolution problem = random_convolution(shape, true, random);
  Tensor<float, 5> output(shape.output_extents());
  Turns turns;
  // Twice running, so that the better time owes nothing to what the last runner did to the caches.
  for (const Runner& runner : *runners)
    turns.insert(turns.end(), 2, {runner.rung.name, ready_to_time(runner, problem, output)});
  const std::map<std::string, double> best = take_turns(state, turns);
  for (Runner& runner : *runners)
    runner.speeds.push_back(shape.operations() / best.at(runner.rung.name) / 1e9);
}

}  // namespace
}  // namespace convlab

int main(int argc, char** argv) try {
  using namespace convlab;
  benchmark::Initialize(&argc, argv);
  benchmark::AddCustomContext("counters", "milliseconds");
  std::vector<Runner> runners = load_runners();
  for (const int batch : {1, 8}) {
    for (const Layer& layer : layer_set)
      add_case(fmt::format("{}/batch:{}", layer.name(), batch), batch == 1 ? 12 : 5, climb, &runners,
               layer.shape(batch));
  }
  if (benchmark::RunSpecifiedBenchmarks() == 0) return 0;

  BarChart chart{"The ladder, in GFLOP/s: geometric means over the layer set", {"speed"}};
  for (const Runner& runner : runners) {
    const double speed = geometric_mean(runner.speeds);
    const double below = chart.rows.empty() ? speed : chart.rows.back().values.front();
    fmt::print("{:<28} {:5.0f} GFLOP/s, a gain of {:.2f}\n", runner.rung.name, speed, speed / below);
    chart.rows.push_back({runner.rung.name, {speed}});
  }
  save_plot(chart, "ladder.svg");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
