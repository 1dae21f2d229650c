// The command, on CUDA exercises.
#include "curriculum/installation.hpp"
#include "tests/project/support/simulated.hpp"

namespace convlab::kernel_command_test {

const std::string no_gpu = "CUDA_VISIBLE_DEVICES=-1";

TEST_CASE("debug traces the thread that stored the wrong value, or the one that is asked for") {
  if (!has_program("clang++")) return;
  const Fixture fixture;
  fixture.write("halo", edited(solution_of("halo"), "output[q] = sum;", "output[q] = q == 2 ? -sum : sum;"));
  const std::string traced = fixture.run({"debug", "halo"}).output;
  REQUIRE_SAYS(traced, "The accesses of thread (2, 0, 0) of block (0, 0, 0)");
  REQUIRE_SAYS(traced, "reads input[1] = ");
  REQUIRE_SAYS(traced, "writes output[2] = ");
  REQUIRE_SAYS(fixture.run({"debug", "halo", "--thread", "3"}).output, "writes output[3] = ");
  REQUIRE_SAYS(fixture.run({"debug", "halo", "--block", "9"}).output, "no such thread");
  CHECK(fixture.run({"debug", "conv1d", "--thread", "3"}).exit_code == 2);
}

TEST_CASE("a kernel's slips, assertions and output get the student's own line") {
  if (!has_program("clang++")) return;
  const Fixture fixture;
  const auto judged = [&](const std::string& statement) {
    const std::string text = edited(solution_of("halo"), "float sum = 0;", "float sum = 0; " + statement);
    Verdict verdict = fixture.judge_text("halo", "\xEF\xBB\xBF" + text + "\r\n");
    REQUIRE_SAYS(shown(verdict), verdict.failure ? "|   float sum = 0; " + statement : "printed");
    return verdict;
  };
  CHECK(judged("smu = 1;").status() == Status::compile_error);
  CHECK(judged("assert(radius < 2);").status() == Status::crashed);
  CHECK(judged("todo();").status() == Status::todo);
  CHECK(judged("if (q == 0) printf(\"hello\");").call().printed == "hello");
}

TEST_CASE("with no card, --gpu is unavailable, and nothing is timed") {
  const Fixture fixture;
  fixture.solve("register_tile");
  const ProcessResult checked = fixture.run({"check", "register_tile", "--gpu", "--json"}, {no_gpu});
  CHECK(checked.exit_code == 0);
  CHECK(parse_json(checked.output)[0]["status"] == "unavailable");
  const ProcessResult timed = fixture.run({"bench", "register_tile", "--gpu"}, {no_gpu});
  CHECK(timed.exit_code == 0);
  REQUIRE_SAYS(timed.output, "unavailable");
  CHECK(fixture.run({"bench", "register_tile"}).exit_code == 2);
}

TEST_CASE("the simulator runs in as small an address space as some kernels for Arm give") {
  if (!has_program("clang++")) return;
  const ProcessResult result =
      run({.arguments = {"sh", "-c", R"(ulimit -v 300000000 && exec "$0" sim "$1")", convlab_program(),
                         course_folder("chapters") / "03_tiling/examples/strided_copy.cu"}},
          {.cpu_seconds = 100, .wall_seconds = 300});
  INFO(result.output);
  CHECK(result.succeeded());
}

}  // namespace convlab::kernel_command_test
