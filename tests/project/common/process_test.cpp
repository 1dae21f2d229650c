#include "system/process.hpp"

#include "tests/project/support/fixture.hpp"

namespace convlab::process_test {

ProcessResult shell(const std::string& script, const Limits& limits = {}) {
  return run({.arguments = {"sh", "-c", script}, .environment = {"HOME=elsewhere"}}, limits);
}

TEST_CASE("a program's output, environment and status come back") {
  const ProcessResult result = shell("echo $HOME; echo oops >&2; exit 3");
  CHECK(result.output == "elsewhere\noops\n");
  CHECK(result.exit_code == 3);
  CHECK(!result.overrun);
  CHECK(run({.arguments = {"/no/such/program"}}, {}).exit_code == not_started);
}

TEST_CASE("each limit stops a program") {
  CHECK(shell("while :; do :; done", {.cpu_seconds = 0.1}).overrun == Overrun::cpu);
  CHECK(shell("sleep 60", {.wall_seconds = 0.1}).overrun == Overrun::wall);
  CHECK(shell("yes", {.output_bytes = 1000}).overrun == Overrun::output);
  CHECK(shell("x=x; while :; do x=$x$x; done", {.memory_bytes = 32 * mebibyte}).overrun == Overrun::memory);
}

TEST_CASE("a grandchild that holds the pipe open does not hold us up") {
  CHECK(shell("sleep 600 & echo done").succeeded());
}

}  // namespace convlab::process_test
