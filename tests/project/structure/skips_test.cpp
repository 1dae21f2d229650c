// What makes .ci/run fail on a test that did not run.
#include "curriculum/installation.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::skips_test {

TEST_CASE("a test that lacks a program is skipped with its reason, and only nvcc's absence is excused") {
  const ScratchFolder scratch;
  const fs::path programs = scratch.path() / "bin";
  fs::create_directory(programs);
  fs::create_symlink("/bin/sh", programs / "sh");
  const auto run_without_programs = [&](const std::string& test, const std::string& tag = "") {
    return run({{prefix() / "bin/quick-tests", "--filenames-as-tags", "[#" + test + "]" + tag},
                {"PATH=" + programs.string(),
                 "CONVLAB_SKIPS=" + (scratch.path() / "skips" / test).string() + ".txt"}},
               {});
  };
  const auto report = [&](const char* setting) {
    return run({{"sh", course_root() / "cmake/report_skips.sh", scratch.path() / "skips"}, {setting}}, {});
  };

  CHECK(run_without_programs("reports_test", "[needs-nvcc]").exit_code == 77);
  CHECK(report("SKIPS=fail").succeeded());
  REQUIRE_SAYS(report("SKIPS=fail").output, "reports_test: nvcc is not in PATH");

  CHECK(run_without_programs("faults_test").exit_code == 77);
  CHECK(report("SKIPS=").succeeded());
  CHECK(report("SKIPS=fail").exit_code == 1);
  REQUIRE_SAYS(report("SKIPS=fail").output, "faults_test: clang++ is not in PATH");
}

}  // namespace convlab::skips_test
