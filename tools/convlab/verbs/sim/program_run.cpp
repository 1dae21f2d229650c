#include "tools/convlab/verbs/sim/program_run.hpp"

#include <algorithm>
#include <future>

#include "compiler/compiler_output.hpp"
#include "compiler/cuda_build.hpp"
#include "curriculum/characters.hpp"
#include "remote/wire.hpp"
#include "sim/source_text.hpp"
#include "system/input_error.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"
#include "tools/convlab/studies/study_folder.hpp"
#include "tools/convlab/terminal/activity.hpp"
#include "tools/convlab/terminal/terminal.hpp"
#include "tools/convlab/verbs/sim/missing_feature.hpp"

namespace convlab {
namespace {

CudaSource source_of(const std::string& file, const ProgramOptions& options) {
  if (contains(read_file(file, 16 * mebibyte), std::string_view("\0", 1))) {
    throw InputError("{} holds zero bytes, so it is UTF-16 or not text: save it as UTF-8", file);
  }
  try {
    reject_hidden_lines({file, normalised(read_file(file))});
  } catch (const Rejection& rejection) {
    throw InputError("{}:{}: {} {}", file, rejection.failure.location.line, rejection.failure.summary,
                     rejection.failure.diagnosis);
  }
  CudaSource source{fs::absolute(file).lexically_normal(),
                    {},
                    options.uses_nvcc ? Device::simulator_from_nvcc : Device::simulator};
  source.capability = sim::target_named(options.target).capability;
  for (const std::string& folder : options.include_folders)
    source.flags.push_back("-I" + fs::absolute(folder).string());
  for (const std::string& definition : options.definitions) source.flags.push_back("-D" + definition);
  return source;
}

// The compilers' warnings of what would not build for a real GPU.
std::vector<sim::Finding> portability_findings(const std::string& warnings) {
  static const Pattern warning(
      R"(^(.+):(\d+):\d+: warning: (?:(.*) is deprecated: )?(nvcc .*?)(?: \[-W.*)?$)");
  std::vector<sim::Finding> findings;
  for (const std::string& line : split(warnings)) {
    const Match match = contains(line, "nvcc ") ? warning.search(line) : Match{};
    if (!match || sim::is_library_file(match[1])) continue;
    const sim::Finding finding{
        .kind = "not-portable",
        .is_error = false,
        .place = {match[1], std::stoi(match[2])},
        .message = fmt::format("{}{}{}.", match[3], match.has(3) ? ": " : "", match[4])};
    if (std::ranges::count(findings, finding.place, &sim::Finding::place) == 0) findings.push_back(finding);
  }
  return findings;
}

// The cause of a compiler's first error, if one is known.
std::string explain_error(const std::string& output, const std::vector<CudaSource>& sources) {
  for (const CudaSource& source : sources) {
    if (!contains(output, source.file.string())) continue;
    const Source text{source.file, normalised(read_file(source.file))};
    const Failure error = first_error(in_gcc_form(output), text.name);
    const std::string cause = explain_characters(text, error.location.line);
    return cause.empty() ? error.diagnosis : cause;
  }
  return contains(output, "undefined reference") ? "If the program has other source files, name them all."
                                                 : "";
}

void build_and_run(const std::vector<CudaSource>& sources, const ProgramOptions& options,
                   std::optional<sim::StudyRequest> request, SimRun& run) {
  std::optional<Activity> activity("compiling " + first_few(options.files, 3, ", "));
  auto resources = std::async(std::launch::async, [&] {
    return request && request->profiles ? ask_ptxas(sources) : std::vector<sim::KernelResources>{};
  });
  const SimulatedProgram program = cached_simulated_program(sources);
  const ScratchFolder scratch;
  const fs::path results = scratch.path() / "report.bytes";
  Command command{
      .arguments = options.arguments,
      .environment = {fmt::format("{}={}", sim::report_variable, results.string()),
                      options.traced.is_chosen() ? options.traced.setting() : sim::trace_variable},
      .prints_aside = options.prints_aside};
  command.arguments.insert(command.arguments.begin(), program.path);
  std::optional<StudyFolder> folder;
  if (request) {
    request->resources = resources.get();
    std::ranges::copy(folder.emplace(*request, sim::target_named(options.target)).environment(),
                      std::back_inserter(command.environment));
  } else {
    command.environment.push_back(fmt::format("{}={}", sim::target_variable, options.target));
  }
  activity.reset();
  run.exit_code = run_interactively(command);

  if (folder) run.study = folder->result().value_or(sim::Study{});
  sim::Report& report = run.study.report;
  if (fs::exists(results)) {
    report = wire::decode<sim::Report>(read_file(results));
  } else {
    report.findings.push_back(
        {.kind = "unsupported",
         .place = {run.file, 0},
         .message = "The program ended without the simulator's knowledge, so its findings are lost.",
         .cause = "It called _exit, was killed, or overflowed the host's stack."});
  }
  std::ranges::copy(portability_findings(program.warnings), std::back_inserter(report.findings));
}

}  // namespace

void require_output_name(const std::string& path, const char* option, const char* extension) {
  if (path.empty()) return;
  if (fs::path(path).extension() != extension)
    throw InputError("{} takes a name that ends in {}", option, extension);
  if (!fs::is_directory(fs::absolute(path).parent_path()))
    throw InputError("there is no folder for {}", path);
}

std::optional<SimRun> run_program(const ProgramOptions& options, std::optional<sim::StudyRequest> request) {
  std::vector<CudaSource> sources;
  for (const std::string& file : options.files) {
    sources.push_back(source_of(file, options));
    if (request && request->recording) sources.back().variables = sim::Variables::kept;
  }
  const auto first_cuda =
      std::ranges::find(sources, ".cu", [](const CudaSource& source) { return source.file.extension(); });
  SimRun run{.file = (first_cuda != sources.end() ? *first_cuda : sources.front()).file};
  try {
    build_and_run(sources, options, std::move(request), run);
  } catch (const Rejection& rejection) {
    const Failure& failure = rejection.failure;
    const std::string name = first_few(options.files, 3, ", ");
    if (failure.status == Status::unavailable) throw InputError("sim is unavailable: {}", failure.summary);
    if (failure.picture.empty())
      throw InputError("{} cannot be compiled. {} {}", name, failure.summary, failure.diagnosis);
    const std::optional<sim::Finding> finding = missing_feature(failure.picture);
    if (!finding) {
      print_aside(printable(fmt::format("{}{} does not compile. {}\n", failure.picture, name,
                                        explain_error(failure.picture, sources))));
      return std::nullopt;
    }
    run.study.report.findings.push_back(*finding);
  }
  return run;
}

}  // namespace convlab
