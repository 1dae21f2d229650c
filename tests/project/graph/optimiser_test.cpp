// The reference solutions, put together.
#include "curriculum/installation.hpp"
#include "graph/printer.hpp"
#include "tests/judge/statements.hpp"
#include "tests/project/support/lesson.hpp"
#include "tools/convlab/verbs/run/analyze/modules.hpp"

namespace convlab::graph::optimiser_test {

class Solutions {
 public:
  Optimised optimise_and_verify(const Computation& computation) {
    INFO(to_text(computation));
    Optimised result = optimise(computation, remote_passes(analyser_, optimiser_));
    const std::string difference = why_unverified(computation, result);
    INFO(difference);
    REQUIRE(difference.empty());
    REQUIRE(std::ranges::is_sorted(result.peaks, std::greater{}));
    REQUIRE(result.peaks.front() <= peak_bytes(computation));
    return result;
  }

 private:
  static ChildSetup setup(Half half) {
    return build_module(half_recipe(half, the_course(), course_folder("solutions")))
        .child_setup({.cpu_seconds = 300, .wall_seconds = 900});
  }

  Child analyser_{setup(Half::analysis)};
  Child optimiser_{setup(Half::passes)};
};

TEST_CASE("random computations keep their effects, and networks get an arena near their peak") {
  Solutions solutions;
  Random random(2);
  for (int i = 0; i < 1500; ++i) solutions.optimise_and_verify(random_computation(random, 2 + i % 40));
  for (int i = 0; i < 100; ++i) {
    const Computation network = random_network(random, {1 + i % 12, i % 2 == 0});
    const Optimised result = solutions.optimise_and_verify(network);
    CHECK(2 * result.peaks.back() < peak_bytes(network));
    CHECK(10 * result.arena_bytes <= 11 * result.peaks.back());
    CHECK(solutions.optimise_and_verify(result.computation).peaks.back() <= result.peaks.back());
  }
}

TEST_CASE("a host grows to take in a guest, and merges that only pay together are made") {
  Solutions solutions;
  const Computation splice = worked(
      "matrix m1(1, 1), m2(9, 4), m3(8, 8), m4(1, 1);"
      "m1 = user input; affine.Propagate(NULL, m1, &m2); m3(0:7, 0:3) = "
      "m2(0:7, 0:3); m3(0:7, 4:7) = m2(1:8, 0:3);"
      "affine.Propagate(NULL, m3, &m1); output m1 to user");
  CHECK(solutions.optimise_and_verify(splice).peaks.back() == 4 * (1 + 9 * 8));
  const Computation dense = worked(
      "matrix m1(1, 1), m2(1, 32), m3(1, 33), m4(1, 32), m5(1, 65), m6(1, 1);"
      "m1 = user input; affine.Propagate(NULL, m1, &m2); m3(0:0, 0:0) = m1; m3(0:0, 1:32) = m2; "
      "affine.Propagate(NULL, m3, &m4);"
      "m5(0:0, 0:0) = m1; m5(0:0, 1:32) = m2; m5(0:0, 33:64) = m4; affine.Propagate(NULL, m5, "
      "&m6); output m6 to user");
  CHECK(solutions.optimise_and_verify(dense).peaks.back() == 4 * (1 + 33 + 65));
}

TEST_CASE("compressed matrices and freed outputs survive the passes") {
  const Config config{{"relu", {"relu", {.may_work_in_place = true}}}, {"affine", {"affine"}}};
  const std::string text =
      read_file(course_folder("tests") / "project/graph/every_statement.txt") + "c27: m6 = []\n";
  const Optimised result = Solutions().optimise_and_verify(read_computation(text, "f", &config).computation);
  CHECK(std::ranges::count(result.computation.commands, Kind::compress, &Command::kind) == 1);
}

TEST_CASE("chapter 6's numbers") {
  const fs::path folder = course_folder("chapters") / "06_graph";
  const Config config = read_config(read_file(folder / "example.config"), "config");
  const Computation example =
      read_computation(read_file(folder / "example.txt"), "example", &config).computation;
  const Optimised result = Solutions().optimise_and_verify(example);
  const Lesson lesson("06_graph");
  lesson.says("once, is {} bytes", peak_bytes(example));
  lesson.says("All {} of the example's fills go",
              std::ranges::count(example.commands, Kind::fill, &Command::kind) -
                  std::ranges::count(result.computation.commands, Kind::fill, &Command::kind));
  lesson.says("the peak falls to {} bytes", result.peaks.at(1));
  lesson.says("become one, and the peak is {} bytes", result.peaks.at(2));

  const Computation element = worked(
      "matrix m1(4, 4), m2(1, 1), m3(4, 4);"
      "m1 = user input; m2 = m1(0:0, 0:0); affine.Propagate(NULL, m2, &m3); output m3 to user");
  const Computation tight = Solutions().optimise_and_verify(element).computation;
  lesson.says("The peak is {}. Let that cell stay where it is, and the peak is {}.", peak_bytes(tight),
              peak_bytes(merged(tight, {{2, {1, {0, 1}, {0, 1}}}})));
  const std::vector<Block> blocks{{4, {0, 2}}, {4, {1, 4}}, {8, {2, 4}}};
  CHECK(why_unusable(blocks, {0, 8, 0}).empty());
  lesson.says("the arena has {} bytes", arena_bytes(blocks, {0, 4, 8}));
  lesson.says("That is {} bytes, which is the peak", Profile(blocks).peak());
}

}  // namespace convlab::graph::optimiser_test
