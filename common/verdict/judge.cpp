#include "verdict/judge.hpp"

#include <algorithm>
#include <random>

#include "compiler/gpu.hpp"
#include "compiler/opencl_build.hpp"
#include "curriculum/installation.hpp"
#include "curriculum/student_headers.hpp"
#include "remote/wire.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

// For the check program itself, which has the student's limits to enforce within these.
constexpr Limits check_limits{.cpu_seconds = 300, .wall_seconds = 900, .memory_bytes = 16384 * mebibyte};
constexpr double wall_seconds_per_cpu_second = 5;
// A GPU's driver takes a good deal, and so do the arrays that are timed.
constexpr Limits gpu_limits{.cpu_seconds = 120, .wall_seconds = 300, .memory_bytes = 8192 * mebibyte};

[[noreturn]] void internal_error(const Exercise& exercise, const std::string& problem,
                                 std::string output = {}) {
  throw Rejection({.status = Status::internal_error,
                   .summary = fmt::format("The check of {} {}.", exercise.id(), problem),
                   .picture = std::move(output)});
}

// Files that the student's code writes land in `folder`.
std::vector<PartResult> run_job(const Exercise& exercise, const CheckJob& job, const fs::path& folder) {
  if (!fs::exists(check_program(exercise.chapter))) {
    throw Rejection({.status = Status::unavailable,
                     .summary = "This chapter's checks are not built. convlab doctor says what is missing."});
  }
  write_file(folder / "job", wire::encode(job));
  const ProcessResult process =
      run({.arguments = {check_program(exercise.chapter), "job", "results"}, .folder = folder}, check_limits);
  if (!process.succeeded()) internal_error(exercise, "did not finish", process.output);
  return wire::decode<std::vector<PartResult>>(read_file(folder / "results"));
}

void add_up(const std::vector<PartResult>& results, Verdict& verdict) {
  const Exercise& exercise = *verdict.exercise;
  verdict.points = 0;
  verdict.parts.clear();
  if (results.size() != exercise.parts.size()) {
    internal_error(exercise, fmt::format("has {}, and chapter.toml lists {}",
                                         counted(std::ssize(results), "part"), exercise.parts.size()));
  }
  for (const Part& part : exercise.parts) {
    const auto result = std::ranges::find(results, part.name, &PartResult::name);
    if (result == results.end()) internal_error(exercise, fmt::format("has no part '{}'", part.name));
    verdict.parts.push_back(*result);
    if (!result->failure) {
      verdict.points += part.points;
    } else if (!verdict.failure || result->failure->status == Status::internal_error) {
      verdict.failure = result->failure;
    }
  }
}

// Even a repair exercise, whose skeleton runs, earns nothing until it is edited.
void reject_if_untouched(const Exercise& exercise, const Source& source) {
  if (source.text != normalised(read_file(exercise.skeleton()))) return;
  const std::vector<std::string> lines = split(source.text);
  const auto todo =
      std::ranges::find_if(lines, [](const std::string& line) { return contains(line, "TODO"); });
  throw Rejection(
      {.status = Status::todo,
       .summary = "Not started yet.",
       .location = {source.name, todo == lines.end() ? 0 : static_cast<int>(todo - lines.begin()) + 1}});
}

}  // namespace

CallRecord Verdict::call() const {
  if (failure) return failure->call;
  const auto printed = [](const PartResult& part) { return !part.sample.printed.empty(); };
  const auto part = std::ranges::find_if(parts, printed);
  return (part != parts.end() ? *part : parts.front()).sample;
}

Recipe check_recipe(const Exercise& exercise, const Source& source, Device device) {
  // The sanitizers and a GPU's driver do not get on, and a .cl file has no host code for them to watch.
  return {device == Device::gpu || exercise.is_opencl() ? Build::fast : Build::checked,
          exercise.adapter(),
          {source},
          exercise.needs,
          device};
}

std::vector<PartResult> run_check(const Exercise& exercise, const Source& source, const Module& module,
                                  std::uint64_t seed, Parts parts) {
  const Limits limits{.cpu_seconds = exercise.cpu_seconds,
                      .wall_seconds = exercise.cpu_seconds * wall_seconds_per_cpu_second,
                      .memory_bytes = exercise.memory_mib * mebibyte};
  const ScratchFolder scratch(cache_folder() / "built");
  ChildSetup child =
      module.child_setup(exercise.is_cuda() && module.build == Build::fast ? gpu_limits : limits);
  // A confined child has a folder of its own, away from the job and its results.
  const fs::path childs_folder = child.confinement ? fs::path(child.confinement->scratch) : scratch.path();
  // The simulator reads arrays' names in it.
  if (exercise.has_kernels()) write_source(childs_folder, source);
  if (module.sandbox != nullptr) module.sandbox->hand_over();
  // OpenCL's builds last as long as the module. In its own cache PoCL would keep one of every save for ever.
  const fs::path device_builds = child.confinement ? childs_folder : module.library.parent_path();
  for (const std::string variable : {"POCL_CACHE_DIR", opencl_builds_variable})
    child.environment.push_back(variable + "=" + device_builds.string());
  return run_job(exercise, {exercise.name, seed, child, parts}, scratch.path());
}

std::vector<PartResult> run_gpu_benchmarks(const Exercise& exercise, const Module& module) {
  const ScratchFolder scratch(cache_folder() / "built");
  std::vector<PartResult> results;
  // An instructor's own check may still name its cases as version 0.1.0 did.
  for (const std::string prefix : {"benchmark ", "race "}) {
    const CheckJob job{prefix + exercise.name, fresh_seed(), module.child_setup(gpu_limits)};
    std::ranges::copy(run_job(exercise, job, scratch.path()), std::back_inserter(results));
  }
  return results;
}

Verdict judge(const Exercise& exercise, const fs::path& work_folder, std::uint64_t seed, Device device,
              const Sandbox* sandbox) {
  const Timer timer;
  Verdict verdict{.exercise = &exercise, .file = work_folder / exercise.file(), .seed = seed};
  const auto judge_on = [&](Device chosen) {
    Recipe recipe = check_recipe(exercise, verdict.source, chosen);
    recipe.sandbox = sandbox;
    verdict.module = build_module(recipe);
    add_up(run_check(exercise, verdict.source, *verdict.module, seed), verdict);
  };
  const auto reject = [&](const Failure& failure) {
    verdict.failure = failure;
    verdict.points = 0;
    verdict.parts.clear();
  };
  try {
    const bool uses_gpu = device == Device::gpu && exercise.is_cuda();
    const std::string gpu = uses_gpu ? require_gpu() : "";
    verdict.source = read_source(work_folder, exercise.file());
    reject_if_untouched(exercise, verdict.source);
    reject_private_includes(verdict.source);
    judge_on(device == Device::gpu ? Device::simulator : device);
    if (uses_gpu && !verdict.failure) {
      verdict.card = gpu;
      judge_on(Device::gpu);
    }
  } catch (const Rejection& rejection) {
    reject(rejection.failure);
  } catch (const std::exception& error) {
    reject({.status = Status::internal_error, .summary = error.what()});
  }
  verdict.seconds = timer.seconds();
  return verdict;
}

std::string verdict_fingerprint(const Exercise& exercise, const Source& source) {
  std::string facts = fmt::format("{}\n{} {} {} {}", source.text, headers_digest(), toolchain_digest(),
                                  exercise.cpu_seconds, exercise.memory_mib);
  for (const fs::path& file : {check_program(exercise.chapter), exercise.adapter(), exercise.skeleton(),
                               helper_path("cuda-runtime.so"), helper_path("opencl-runner.so")}) {
    std::error_code absent;
    facts += fmt::format(" {}", fs::last_write_time(file, absent).time_since_epoch().count());
  }
  for (const Part& part : exercise.parts) facts += fmt::format("\n{} {}", part.name, part.points);
  return digest(facts);
}

std::uint64_t fresh_seed() {
  return std::random_device{}() % 1'000'000;
}

}  // namespace convlab
