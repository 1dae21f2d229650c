// Runs chapter 3's solutions in the simulator, to count again what the lesson says of them.
#include "cuda/device_run.hpp"
#include "remote/remote.hpp"
#include "tests/03_tiling/enumeration.hpp"
#include "tests/project/support/lesson.hpp"
#include "tests/project/support/simulated.hpp"

namespace convlab::tiling_lesson_full_test {

constexpr int side = 40;
constexpr double outputs = side * side * side;

sim::LaunchCost launch_of(const std::string& name, const std::string& text, Extents<3> size,
                          Extents<3> taps) {
  const Exercise& exercise = the_course().select_one(name);
  Child child(build_module(check_recipe(exercise, {exercise.file(), text}, Device::simulator))
                  .child_setup({100, 300}));
  const Tensor<float, 5> input({1, 1, size[0], size[1], size[2]});
  const Tensor<float, 5> filter({1, 1, taps[0], taps[1], taps[2]});
  Tensor<float, 5> output = input;
  const sim::Report report = Remote<ConvKernel>(child, name)(input, filter, output, {}).seen.report;
  REQUIRE(report.findings.empty());
  return report.launches.at(0);
}

double per_output(long count) {
  return static_cast<double>(count) / outputs;
}

TEST_CASE("the two strategies cost what the lesson says, and what the model says") {
  if (!has_program("clang++")) return;
  const Lesson lesson("03_tiling");
  for (const auto& [name, block, radius] : {std::tuple("output_tile", 4, 1),
                                            {"output_tile", 8, 1},
                                            {"output_tile", 10, 1},
                                            {"input_tile", 4, 1},
                                            {"input_tile", 8, 1},
                                            {"input_tile", 10, 1},
                                            {"output_tile", 8, 2},
                                            {"output_tile", 10, 2},
                                            {"input_tile", 8, 2},
                                            {"input_tile", 10, 2},
                                            {"output_tile", 10, 3},
                                            {"input_tile", 10, 3}}) {
    const int S = 2 * radius + 1;
    const std::string text = edited(solution_of(name), "side = 8;", fmt::format("side = {};", block));
    const sim::LaunchCost launch = launch_of(name, text, {side, side, side}, {S, S, S});
    const auto& traffic = launch.counters.traffic;
    const auto strategy =
        name == std::string("input_tile") ? tiling::Strategy::input_tile : tiling::Strategy::output_tile;
    const tiling::Traffic model =
        enumerate(strategy, {side, side, side}, {block, block, block}, radius).value();
    CHECK(model.blocks == launch.blocks());
    CHECK(model.loads == traffic[sim::global_load].lanes);
    CHECK(model.idle_threads == launch.threads() - traffic[sim::global_store].lanes);
    const sim::Requests& reads = traffic[sim::shared_load];
    lesson.says("| {} | `{}` | {}³ | {:.2f} | {:.0f}% | {:.1f} | {} |", radius, name, block,
                per_output(model.loads),
                100.0 * static_cast<double>(model.idle_threads) / static_cast<double>(launch.threads()),
                reads.each(reads.lanes), with_commas(model.shared_bytes));
  }
}

TEST_CASE("each step of chapter 3 gains what the lesson says") {
  if (!has_program("clang++")) return;
  const Lesson lesson("03_tiling");
  for (const char* name : {"output_tile", "input_tile", "bank_conflicts", "register_tile"}) {
    const auto traffic = launch_of(name, solution_of(name), {64, 64, 64}, {3, 3, 3}).counters.traffic;
    const auto per_warp = [](long count) { return static_cast<double>(count) / (64 * 64 * 2); };
    lesson.says("| `{}` | {:.1f} | {:.1f} |", name, per_warp(traffic[sim::global_load].cost),
                per_warp(traffic[sim::shared_load].cost + traffic[sim::shared_store].cost));
  }
  const std::string strided = read_file(the_course().select_one("coalescing").skeleton());
  const sim::Requests loads =
      launch_of("coalescing", strided, {1, 32, 128}, {1, 1, 1}).counters.traffic[sim::global_load];
  lesson.says("touches {:.0f} sectors where {:.0f} would do", loads.each(loads.cost),
              loads.each(loads.ideal));
  const sim::Requests halo =
      launch_of("halo", solution_of("halo"), {1, 1, 768}, {1, 1, 9}).counters.traffic[sim::global_load];
  lesson.says("three blocks load {} cells", halo.lanes);
}

}  // namespace convlab::tiling_lesson_full_test
