#include "tools/convlab/studies/study_folder.hpp"

#include <fmt/format.h>

#include "remote/wire.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"

namespace convlab {

StudyFolder::StudyFolder(const sim::StudyRequest& request, const sim::Target& target, const fs::path& parent)
    : folder_(parent), target_(target.name) {
  write_file(folder_.path() / "request", wire::encode(request));
}

std::vector<std::string> StudyFolder::environment() const {
  return {fmt::format("{}={}", sim::study_variable, folder_.path().string()),
          fmt::format("{}={}", sim::target_variable, target_)};
}

std::optional<sim::Study> StudyFolder::result() const {
  const fs::path file = folder_.path() / "result";
  return fs::exists(file) ? std::optional(wire::decode<sim::Study>(read_file(file))) : std::nullopt;
}

std::vector<sim::KernelResources> ask_ptxas(const std::vector<CudaSource>& sources) {
  static const Pattern entry("entry function '(.*)' for");
  static const Pattern spills(R"((\d+) bytes spill stores)");
  static const Pattern registers(R"(Used (\d+) registers)");
  std::vector<sim::KernelResources> kernels;
  for (const std::string& line : split(ptxas_report(sources))) {
    if (const Match match = entry.search(line)) kernels.push_back({demangled(match[1])});
    if (kernels.empty() || kernels.back().registers > 0) continue;
    if (const Match match = spills.search(line)) kernels.back().spilled_bytes = std::stoi(match[1]);
    if (const Match match = registers.search(line)) kernels.back().registers = std::stoi(match[1]);
  }
  return kernels;
}

}  // namespace convlab
