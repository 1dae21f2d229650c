// Runs chapter 3's solutions and examples in the simulator, to count again what the lesson says of them.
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
  const auto check_row = [&](const char* name, const char* version, const std::string& text) {
    const auto traffic = launch_of(name, text, {64, 64, 64}, {3, 3, 3}).counters.traffic;
    const auto per_warp = [](long count) { return static_cast<double>(count) / (64 * 64 * 2); };
    lesson.says("| `{}`{} | {:.1f} | {:.1f} |", name, version, per_warp(traffic[sim::global_load].cost),
                per_warp(traffic[sim::shared_load].cost + traffic[sim::shared_store].cost));
  };
  for (const char* name : {"output_tile", "input_tile", "bank_conflicts"})
    check_row(name, "", solution_of(name));
  check_row("register_tile", ", plain",
            read_file(course_folder("solutions") / "03_tiling/alternatives/register_tile.plain.cu"));
  check_row("register_tile", ", tuned", solution_of("register_tile"));

  // The skeleton's kernel, with the sum of a 1×1 filter.
  const std::string strided = edited(read_file(the_course().select_one("coalescing").skeleton()),
                                     "todo();\n  return 0;", "return input[p * W + q] * filter.taps[0];");
  const sim::Requests loads =
      launch_of("coalescing", strided, {1, 32, 128}, {1, 1, 1}).counters.traffic[sim::global_load];
  lesson.says("touches {:.0f} sectors where {:.0f} would be enough", loads.each(loads.cost),
              loads.each(loads.ideal));
  const sim::Requests halo =
      launch_of("halo", solution_of("halo"), {1, 1, 768}, {1, 1, 9}).counters.traffic[sim::global_load];
  lesson.says("three blocks load {} elements", halo.lanes);
}

fs::path example(const std::string& name) {
  return course_folder("chapters") / "03_tiling/examples" / (name + ".cu");
}

// A row for each launch.
nlohmann::json profile_of(const std::string& name) {
  const std::string output = convlab_command({"profile", example(name), "--json"}).output;
  INFO(output);
  REQUIRE(contains(output, "[\n"));
  const std::size_t start = output.find("[\n");
  return parse_json(output.substr(start, output.rfind(']') + 1 - start));
}

double each_request(const nlohmann::json& launch, const char* kind, const char* unit) {
  return launch.at(kind).at(unit).get<double>() / launch.at(kind).at("requests").get<double>();
}

TEST_CASE("chapter 3's examples show what the lesson says") {
  if (!has_program("clang++")) return;
  const Lesson lesson("03_tiling");
  const nlohmann::json paths = profile_of("divergence");
  REQUIRE(paths.size() == 2);
  for (const nlohmann::json& launch : paths) {
    lesson.says("| `{}` | {:.0f} | {:.1f} |", launch.at("kernel").get<std::string>(),
                launch.at("instructions").get<double>(), launch.at("active_threads_per_warp").get<double>());
  }

  const nlohmann::json copies = simulate_file(example("strided_copy")).report();
  CHECK(copies.at("findings").empty());
  for (const nlohmann::json& launch : copies.at("launches")) {
    lesson.says("| `{}` | {} | {:.1f} |", launch.at("kernel").get<std::string>(),
                with_commas(launch.at("global_load").at("requests").get<long>()),
                each_request(launch, "global_load", "sectors"));
  }
  const nlohmann::json times = profile_of("strided_copy");
  const double slowdown =
      times.at(0).at("estimated_seconds").get<double>() / times.at(1).at("estimated_seconds").get<double>();
  CHECK((slowdown > 1.5 && slowdown < 2.5));

  const nlohmann::json transposes = simulate_file(example("transpose")).report();
  CHECK(transposes.at("findings").empty());
  for (const nlohmann::json& launch : transposes.at("launches")) {
    lesson.says("| `{}` | {:.0f} | {:.0f} |", launch.at("kernel").get<std::string>(),
                each_request(launch, "shared_store", "wavefronts"),
                each_request(launch, "shared_load", "wavefronts"));
  }

  const nlohmann::json race = simulate_file(example("missing_barrier")).report().at("findings").at(0);
  const std::string message = race.at("message").get<std::string>();
  lesson.says("reports a `{}`, and names both accesses: \"{}.\"", race.at("kind").get<std::string>(),
              message.substr(0, message.find('.')));
}

}  // namespace convlab::tiling_lesson_full_test
