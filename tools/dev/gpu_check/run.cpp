#include <fmt/format.h>

#include <map>

#include "compiler/gpu.hpp"
#include "curriculum/installation.hpp"
#include "system/text.hpp"
#include "tools/convlab/reports/gpu_times.hpp"
#include "tools/convlab/studies/quantities.hpp"
#include "tools/dev/gpu_check/kit.hpp"
#include "verdict/gpu_trial.hpp"

namespace convlab {
namespace {

constexpr Limits tool_limits{.cpu_seconds = 300, .wall_seconds = 300, .memory_bytes = 8192 * mebibyte};

// Nsight Compute's name for each of the simulator's counts.
const std::map<std::string, std::string> metrics{
    {"global_load requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    {"global_load sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {"global_store requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    {"global_store sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {"shared_load requests", "smsp__inst_executed_op_shared_ld.sum"},
    {"shared_load wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"},
    {"shared_store requests", "smsp__inst_executed_op_shared_st.sum"},
    {"shared_store wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum"}};

// Repeats a recorded call under one of NVIDIA's tools.
ProcessResult replay_under(std::vector<std::string> tool, const fs::path& call) {
  tool.insert(tool.end(), {helper_path("child-fast"), call.parent_path() / "module.so", call});
  return run({.arguments = tool, .environment = {"LC_ALL=C"}}, tool_limits);
}

// Each launch has a line for each metric: its name, perhaps a unit, and its value with commas.
std::map<std::string, double> add_up_metrics(const std::string& output) {
  std::map<std::string, double> totals;
  for (std::string line : split(output)) {
    std::erase(line, ',');
    std::vector<std::string> words = split(line, ' ');
    std::erase(words, "");
    if (words.size() >= 2 && std::isdigit(words.back().front()) != 0)
      totals[words.front()] += std::stod(words.back());
  }
  return totals;
}

void compare_counts(const fs::path& call, const Json& simulated) {
  std::vector<std::string> names;
  names.reserve(metrics.size());
  for (const auto& [ours, theirs] : metrics) names.push_back(theirs);
  const ProcessResult result =
      replay_under({"ncu", "--print-units", "base", "--metrics", join(names, ",")}, call);
  if (result.exit_code == not_started) return print("  ncu is not in PATH, so no counts are compared\n");
  const std::map<std::string, double> measured = add_up_metrics(result.output);
  if (!measured.contains(names.front())) return print("  ncu measured nothing. It said:\n" + result.output);

  print(fmt::format("  {:<32} {:>10} {:>10}\n", call.filename().string(), "simulator", "ncu"));
  for (const auto& [ours, theirs] : metrics) {
    if (!simulated.contains(ours)) continue;
    const double expected = simulated.at(ours);
    const double actual = measured.contains(theirs) ? measured.at(theirs) : 0;
    const std::string difference =
        actual == expected ? "" : fmt::format("  {:+.1f}%", 100 * (actual / expected - 1));
    if (expected != 0 || actual != 0)
      print(fmt::format("    {:<30} {:>10} {:>10}{}\n", ours, expected, actual, difference));
  }
}

ProcessResult sanitize(const char* tool, const fs::path& call) {
  return replay_under({"compute-sanitizer", "--error-exitcode", "1", "--tool", tool}, call);
}

// The simulator found nothing in these calls, so neither should NVIDIA's own checker.
bool is_clean(const fs::path& call) {
  for (const char* tool : {"memcheck", "racecheck", "initcheck"}) {
    const ProcessResult result = sanitize(tool, call);
    print(fmt::format("  {}: {}", tool, result.succeeded() ? "clean\n" : "FAILED\n" + result.output));
    if (!result.succeeded()) return false;
  }
  return true;
}

// Returns whether compute-sanitizer works here. In WSL 2 it often cannot attach.
bool run_trial(const fs::path& folder) {
  const Module trial{Build::fast, folder / "module.so"};
  require_working_gpu(trial);
  require_working_libraries(trial);
  print("\nOne warp in shared memory\n");
  const Json counts = parse_json<Json>(read_file(folder / "counts.json"));
  for (const auto& [name, simulated] : counts.items()) compare_counts(folder / name, simulated);
  const ProcessResult result = sanitize("memcheck", folder / counts.begin().key());
  if (!result.succeeded())
    print("compute-sanitizer is unavailable: it is missing, or cannot attach.\n" + result.output);
  return result.succeeded();
}

bool all_passed(const std::vector<PartResult>& parts) {
  for (const PartResult& part : parts) {
    if (!part.failure) continue;
    print(fmt::format("  FAILED {}: {}\n  {}\n", part.name, part.failure->input, part.failure->summary));
    return false;
  }
  return true;
}

bool compare_time(const Exercise& exercise, const Module& module, const Json& estimate) {
  const std::vector<PartResult> cases = run_profiled_case(exercise, {exercise.file()}, module, {});
  if (!all_passed(cases)) return false;
  for (const PartResult& timed : cases) {
    const double estimated = estimate.at("seconds");
    const double measured = timed.figures.at(0).value;
    print(fmt::format("  At {}: measured {}, and estimated {} for the {} ({:.2f} times that)\n", timed.name,
                      time_text(measured), time_text(estimated), estimate.at("target").get<std::string>(),
                      estimated / measured));
  }
  return true;
}

bool run_exercise(const Exercise& exercise, const fs::path& folder, bool has_sanitizer) {
  print("\n" + exercise.id() + "\n");
  const Module module{Build::fast, folder / "module.so"};
  const std::vector<PartResult> parts = run_check(exercise, {exercise.file()}, module, fresh_seed());
  if (!all_passed(parts)) return false;
  print("  " + counted(std::ssize(parts), "part") + " passed\n");

  const std::vector<PartResult> benchmarks = run_gpu_benchmarks(exercise, module);
  if (!all_passed(benchmarks)) return false;
  print(gpu_times_text(exercise, benchmarks));
  if (!compare_time(exercise, module, parse_json<Json>(read_file(folder / "estimate.json")))) return false;

  const Json counts = parse_json<Json>(read_file(folder / "counts.json"));
  bool is_well = true;
  for (const auto& [part, simulated] : counts.items()) {
    compare_counts(folder / part, simulated);
    if (has_sanitizer && !is_clean(folder / part)) is_well = false;
  }
  return is_well;
}

}  // namespace

Exit run_kit() {
  print("The GPU: " + require_gpu() + "\n");
  const fs::path& kit = prefix();
  const Course course(course_folder("chapters"));
  const bool has_sanitizer = run_trial(trial_folder(kit));
  int failures = 0;
  for (const Exercise* exercise : course.exercises()) {
    const fs::path folder = exercise_folder(kit, *exercise);
    if (fs::exists(folder) && !run_exercise(*exercise, folder, has_sanitizer)) ++failures;
  }
  print("\n" + counted(failures, "exercise") + " failed.\n");
  return failures == 0 ? all_well : found_against;
}

}  // namespace convlab
