#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/cuda_build.hpp"
#include "curriculum/installation.hpp"
#include "remote/wire.hpp"
#include "sim/report.hpp"
#include "system/pattern.hpp"
#include "tests/project/support/simulated.hpp"

namespace convlab::faults_test {

struct Expectation {
  int line;
  bool is_error;
  std::string kind;
  std::string words;
};

std::map<std::string, std::vector<Expectation>> read_expectations(const fs::path& file) {
  const Pattern comment(R"(// (\w+): (error|warning) ([\w-]+): (.*))");
  std::map<std::string, std::vector<Expectation>> cases;
  int number = 0;
  for (const std::string& line : split(read_file(file))) {
    ++number;
    if (const Match match = comment.search(line))
      cases[match[1]].push_back({number, match[2] == "error", match[3], match[4]});
  }
  return cases;
}

void check_faults_in(const std::string& name_of_file) {
  const fs::path file = course_folder("tests") / "project/sim" / name_of_file;
  const auto cases = read_expectations(file);
  std::string all_cases = "-DALL_CASES=";
  for (const auto& [name, expected] : cases) all_cases += fmt::format("CASE({}) ", name);
  const ScratchFolder scratch;
  const fs::path program = build_simulated_program({file, {all_cases}}, scratch.path());

  for (const auto& [name, expected] : cases) {
    const fs::path report = scratch.path() / (name + ".report");
    run({{program, name}, {fmt::format("{}={}", sim::report_variable, report.string())}},
        {.cpu_seconds = 100, .wall_seconds = 300});
    const std::vector<sim::Finding> findings = wire::decode<sim::Report>(read_file(report)).findings;
    std::string all;
    for (const sim::Finding& finding : findings)
      all += fmt::format("{} {}: {} {}\n", finding.place.line, finding.kind, finding.message, finding.cause);
    INFO(name << "\n" << all);
    CHECK(findings.size() == expected.size());
    for (const Expectation& one : expected) {
      CHECK(std::ranges::any_of(findings, [&](const sim::Finding& finding) {
        return finding.place == sim::Place{file, one.line} && finding.kind == one.kind &&
               finding.is_error == one.is_error && contains(finding.message + " " + finding.cause, one.words);
      }));
    }
  }
}

TEST_CASE("each planted fault is found at its line, and nothing else is") {
  if (!has_program("clang++")) return;
  check_faults_in("faults.cu");
  check_faults_in("tensor_faults.cu");
}

}  // namespace convlab::faults_test
