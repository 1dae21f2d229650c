// Runs `convlab sim`, and reads its report.
#pragma once

#include "io/json.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab {

struct Simulated {
  ProcessResult result;
  std::string report_text;

  nlohmann::json report() const { return parse_json(report_text); }
};

inline Simulated simulate_file(const fs::path& file, std::vector<std::string> options = {}) {
  const ScratchFolder scratch;
  const fs::path report = scratch.path() / "report.json";
  options.insert(options.begin(), {"sim", file, "--report", report});
  const ProcessResult result = convlab_command(options);
  INFO(result.output);
  REQUIRE(fs::exists(report));
  return {result, read_file(report)};
}

inline Simulated simulate_text(const std::string& text, const std::vector<std::string>& options = {}) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "un essai réussi.cu", text);
  return simulate_file(scratch.path() / "un essai réussi.cu", options);
}

}  // namespace convlab
