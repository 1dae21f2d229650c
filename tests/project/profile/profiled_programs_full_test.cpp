// `convlab profile` on whole programs.

#include "curriculum/installation.hpp"
#include "io/json.hpp"
#include "sim/targets.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::profiled_programs_test {

constexpr double array_bytes = 4 << 20;

fs::path kernels() {
  return course_root() / "tests/project/profile/kernels.cu";
}

std::string profile(const std::string& chosen, std::vector<std::string> options = {},
                    const std::vector<std::string>& environment = {}) {
  options.insert(options.begin(), {"profile", kernels()});
  options.insert(options.end(), {"--", chosen});
  const ProcessResult result = convlab_command(options, environment);
  INFO(result.output);
  REQUIRE(result.exit_code == 0);
  return result.output;
}

nlohmann::json rows_of(const std::string& chosen, const std::string& target = "a100",
                       const std::vector<std::string>& environment = {}) {
  const std::string output = profile(chosen, {"--json", "--target", target}, environment);
  const std::size_t start = output.find('[');
  return parse_json(output.substr(start, output.rfind(']') + 1 - start));
}

std::string advised_line(const nlohmann::json& row) {
  return split(read_file(kernels())).at(row["advice"]["line"].get<int>() - 1);
}

double seconds_of(const nlohmann::json& row) {
  return row["estimated_seconds"];
}

TEST_CASE("a copy moves each byte once at DRAM's speed, and a strided one is slower") {
  if (!has_program("clang++")) return;
  const nlohmann::json rows = rows_of("copies", "t4");
  REQUIRE(rows.size() == 4);
  CHECK(rows[0]["bound"] == "dram");
  CHECK(rows[0]["dram_bytes"].get<double>() == Approx(2 * array_bytes).epsilon(0.01));
  CHECK(rows[0]["occupancy"] == 1.0);
  const sim::Target& target = sim::target_named("t4");
  CHECK(seconds_of(rows[0]) - sim::hardware::launch_seconds ==
        Approx(2 * array_bytes / target.peak_bandwidth() / target.measured.dram_share).epsilon(0.25));
  CHECK(rows[2] == rows[0]);
  CHECK(rows[3]["bound"] == "launch");

  const nlohmann::json newer = rows_of("copies", "h100");
  CHECK(seconds_of(newer[0]) < seconds_of(rows[0]) / 3);
  CHECK(seconds_of(newer[1]) > seconds_of(newer[0]));
  REQUIRE_SAYS(newer[1]["advice"]["text"].get<std::string>(),
               "Uncoalesced loads: each request moves 32.0 sectors");
  REQUIRE_SAYS(advised_line(newer[1]), "the gather");
}

TEST_CASE("divergent loops, bank conflicts and one hot address are each named at their line") {
  if (!has_program("clang++")) return;
  const nlohmann::json loops = rows_of("loops").at(0);
  CHECK(loops["bound"] == "compute");
  CHECK(loops["active_threads_per_warp"].get<double>() == Approx(16).epsilon(0.05));
  REQUIRE_SAYS(advised_line(loops), "the divergent branch");

  const nlohmann::json transposes = rows_of("transposes");
  CHECK(transposes[0]["bound"] == "shared-memory");
  REQUIRE_SAYS(advised_line(transposes[0]), "the column");
  REQUIRE_SAYS(transposes[0]["advice"]["text"].get<std::string>(), "32.0 wavefronts, where 1.0 would do");
  CHECK(seconds_of(transposes[1]) < seconds_of(transposes[0]));

  const nlohmann::json sum = rows_of("sum").at(0);
  CHECK(sum["bound"] == "atomics");
  REQUIRE_SAYS(advised_line(sum), "the atomic");
}

TEST_CASE("a long launch is sampled, says so, and is scaled up to its whole grid") {
  if (!has_program("clang++")) return;
  const nlohmann::json row = rows_of("product").at(0);
  CHECK(row["sampled"] == true);
  CHECK(row["flops"].get<double>() == Approx(2.0 * 1024 * 1024 * 1024));
  REQUIRE_SAYS(profile("product"), "A long launch was sampled");
  CHECK(!contains(profile("sum"), "sampled"));
}

TEST_CASE("registers come from ptxas, or are called an estimate") {
  if (!has_program("clang++")) return;
  const ScratchFolder tools;
  write_file(tools.path() / "nvcc", "#!/bin/sh\nexit 127\n");
  fs::permissions(tools.path() / "nvcc", fs::perms::owner_all);
  const nlohmann::json without =
      rows_of("sum", "a100", {"PATH=" + tools.path().string() + ":" + std::getenv("PATH")}).at(0);
  CHECK(without["registers_from"] == "estimate");
  if (has_program("nvcc")) CHECK(rows_of("sum").at(0)["registers_from"] == "ptxas");
}

TEST_CASE("two streams overlap on the timeline, in the text and in the page") {
  if (!has_program("clang++")) return;
  const ScratchFolder scratch;
  const std::string text = profile("streams", {"--html", scratch.path() / "page.html"});
  for (const char* words : {"Timeline", "stream 1 ", "stream 2 ", "With no overlap"})
    REQUIRE_SAYS(text, words);
  REQUIRE_SAYS(read_file(scratch.path() / "page.html"), "<h2>Timeline");
}

}  // namespace convlab::profiled_programs_test
