#include "verdict/judge.hpp"

#include <algorithm>
#include <future>
#include <random>

#include "compiler/gpu.hpp"
#include "compiler/opencl_build.hpp"
#include "curriculum/characters.hpp"
#include "curriculum/installation.hpp"
#include "curriculum/student_headers.hpp"
#include "remote/race_report.hpp"
#include "remote/wire.hpp"
#include "system/text.hpp"
#include "verdict/gpu_trial.hpp"

namespace convlab {
namespace {

// For the check program itself, which has the student's limits to enforce within these.
constexpr Limits check_limits{.cpu_seconds = 300, .wall_seconds = 900, .memory_bytes = 16384 * mebibyte};
constexpr double wall_seconds_per_cpu_second = 5;
// ThreadSanitizer is given this many times an exercise's time and memory.
constexpr int race_allowance = 4;

constexpr int most_attempts = 3;
// With less than this free, a compiler or a driver may have failed for want of room.
constexpr std::uintmax_t least_free_bytes = 16 * mebibyte;
// A GPU's driver takes a good deal, and so do the arrays that are timed.
constexpr Limits gpu_limits{.cpu_seconds = 120, .wall_seconds = 300, .memory_bytes = 8192 * mebibyte};

[[noreturn]] void internal_error(const Exercise& exercise, const std::string& problem,
                                 std::string output = {}) {
  throw Rejection({.status = Status::internal_error,
                   .summary = fmt::format("The check of {} {}.", exercise.id(), problem),
                   .picture = std::move(output)});
}

// For a machine that is emulated, or very slow.
int slowdown() {
  const char* const factor = std::getenv("CONVLAB_SLOWDOWN");
  return factor != nullptr ? std::clamp(std::atoi(factor), 1, 100) : 1;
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

// So a kernel that is cheap and wrong never earns more than one that is slow and right.
void withhold_budgets_if_wrong(std::vector<PartResult>& parts) {
  const auto wrong = std::ranges::find_if(parts, [](const PartResult& part) {
    return part.failure && part.failure->status != Status::over_budget;
  });
  if (wrong == parts.end()) return;
  for (PartResult& part : parts) {
    if (part.has_budget && !part.failure) part.failure = wrong->failure;
  }
}

// Whether a race spoils a result is luck, so in a part that has one, nothing else counts. A race may also
// spoil the watched run before the detector has seen it there. So once one part has a race, each that failed
// in that run has it.
void add_races(const std::vector<PartResult>& watched, std::vector<PartResult>& parts) {
  const auto has_race = [](const PartResult& part) { return part.failure && is_data_race(*part.failure); };
  const auto first_race = std::ranges::find_if(watched, has_race);
  for (std::size_t i = 0; i < std::min(watched.size(), parts.size()); ++i) {
    const std::optional<Failure>& failure = watched[i].failure;
    if (has_race(watched[i]) || (failure && failure->status == Status::internal_error && !parts[i].failure)) {
      parts[i].failure = failure;
    } else if (failure && first_race != watched.end() && !parts[i].failure) {
      parts[i].failure = first_race->failure;
    }
  }
}

void add_up(std::vector<PartResult> results, Verdict& verdict) {
  withhold_budgets_if_wrong(results);
  verdict.failure.reset();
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

// Where PoCL keeps its builds of a module's kernels.
fs::path driver_cache(const Module& module) {
  return module.library.parent_path() / "driver";
}

std::vector<PartResult> check_with_threads_watched(Recipe recipe, const Verdict& verdict) {
  const auto check = [&](const Module& module) {
    return run_check(*verdict.exercise, verdict.source, module, verdict.seed);
  };
  if (!verdict.module->starts_threads) return check(*verdict.module);
  recipe.build = Build::race;
  // A sandbox serves one program at a time.
  auto watched = std::async(recipe.sandbox != nullptr ? std::launch::deferred : std::launch::async,
                            [&] { return check(build_module(recipe)); });
  std::vector<PartResult> parts = check(*verdict.module);
  add_races(watched.get(), parts);
  return parts;
}

void reject(Verdict& verdict, Failure failure) {
  verdict.failure = std::move(failure);
  verdict.points = 0;
  verdict.parts.clear();
}

bool may_be_the_machines(Status status) {
  return status != Status::passed && status != Status::todo && status != Status::wrong &&
         status != Status::over_budget && status != Status::unavailable;
}

// Whatever goes wrong in `work` becomes the verdict, unless the user has cancelled it.
void reject_on_error(Verdict& verdict, const auto& work) {
  try {
    work();
  } catch (const Rejection& rejection) {
    reject(verdict, rejection.failure);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    reject(verdict, {.status = Status::internal_error, .summary = error.what()});
  }
}

// Builds and checks the verdict's source. False if it failed and the cache may be to blame.
bool try_to_judge(Verdict& verdict, Device device, const Sandbox* sandbox) {
  verdict.module.reset();
  std::optional<ScratchFolder> witness;  // It goes if the cache does.
  bool reuses_driver_builds = false;
  reject_on_error(verdict, [&] {
    witness.emplace(cache_folder() / "built");
    Recipe recipe = check_recipe(*verdict.exercise, verdict.source, device);
    recipe.sandbox = sandbox;
    verdict.module = build_module(recipe);
    reuses_driver_builds = fs::exists(driver_cache(*verdict.module));
    add_up(check_with_threads_watched(recipe, verdict), verdict);
  });
  if (!may_be_the_machines(verdict.status())) return true;
  // They have no checksums, so they are simply made again.
  if (reuses_driver_builds && verdict.status() != Status::faulty) {
    std::error_code ignored;
    fs::remove_all(driver_cache(*verdict.module), ignored);
    return false;
  }
  return verdict.status() != Status::internal_error && fs::exists(witness->path()) &&
         (!verdict.module || verdict.module->is_intact());
}

void judge_on(Device device, Verdict& verdict, const Sandbox* sandbox) {
  bool is_sound = false;
  for (int attempt = 0; attempt < most_attempts && !is_sound; ++attempt)
    is_sound = try_to_judge(verdict, device, sandbox);
  if (!may_be_the_machines(verdict.status())) return;
  const fs::path used = sandbox != nullptr ? temporary_folder() : cache_folder();
  if (std::error_code unknown; fs::space(used, unknown).available < least_free_bytes) {
    throw Rejection({.status = Status::internal_error,
                     .summary = fmt::format("The disk that holds {} is full, so your code cannot be checked.",
                                            display_path(used)),
                     .diagnosis = fmt::format("Make room on it, or set {} to a folder on another disk.",
                                              sandbox != nullptr ? "TMPDIR" : "CONVLAB_CACHE")});
  }
  if (is_sound || verdict.status() == Status::internal_error) return;
  throw Rejection({.status = Status::internal_error,
                   .summary = fmt::format("Something keeps changing {} while your code is checked.",
                                          display_path(used))});
}

}  // namespace

CallRecord Verdict::call() const {
  if (failure) return failure->call;
  const auto printed = [](const PartResult& part) { return !part.sample.printed.empty(); };
  const auto part = std::ranges::find_if(parts, printed);
  if (part != parts.end()) return part->sample;
  // A stage that has no points may call a function that this answer lacks.
  const auto marked = std::ranges::find_if(exercise->parts, [](const Part& each) { return each.points > 0; });
  return parts.at(marked != exercise->parts.end() ? marked - exercise->parts.begin() : 0).sample;
}

CallRecord Verdict::longest_call() const {
  const auto part = std::ranges::max_element(parts, {}, [](const PartResult& each) {
    return std::pair(each.has_budget && each.longest_requests > 0, each.longest_requests);
  });
  return part != parts.end() ? part->longest : CallRecord{};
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
  const int allowance =
      (module.build == Build::race ? race_allowance : 1) * (module.sandbox != nullptr ? 1 : slowdown());
  const Limits limits{.cpu_seconds = allowance * exercise.cpu_seconds,
                      .wall_seconds = allowance * exercise.cpu_seconds * wall_seconds_per_cpu_second,
                      .memory_bytes = mebibyte * allowance * exercise.memory_mib};
  const ScratchFolder scratch(cache_folder() / "built");
  ChildSetup child =
      module.child_setup(exercise.is_cuda() && module.build == Build::fast ? gpu_limits : limits);
  // A confined child has a folder of its own, away from the job and its results.
  const fs::path childs_folder = child.confinement ? fs::path(child.confinement->scratch) : scratch.path();
  // The simulator reads arrays' names in it.
  if (exercise.has_kernels()) write_source(childs_folder, source);
  if (module.build == Build::race) {
    child.source_text = source.text;
    child.environment.emplace_back("OMP_SCHEDULE=static,1");
  }
  if (!child.confinement) child.environment.push_back("TMPDIR=" + childs_folder.string());
  if (module.sandbox != nullptr) module.sandbox->hand_over();
  // OpenCL's builds last as long as the module. In its own cache PoCL would keep one of every save for ever.
  child.environment.push_back("POCL_CACHE_DIR=" +
                              (child.confinement ? childs_folder : driver_cache(module)).string());
  child.environment.push_back(
      fmt::format("{}={}", opencl_builds_variable,
                  (child.confinement ? childs_folder : module.library.parent_path()).string()));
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

std::vector<PartResult> run_profiled_case(const Exercise& exercise, const Source& source,
                                          const Module& module, const std::vector<std::string>& environment) {
  const ScratchFolder scratch(cache_folder() / "built");
  write_source(scratch.path(), source);
  ChildSetup child = module.child_setup(gpu_limits);
  std::ranges::copy(environment, std::back_inserter(child.environment));
  return run_job(exercise, {"profile " + exercise.name, fresh_seed(), child}, scratch.path());
}

Verdict judge(const Exercise& exercise, const fs::path& work_folder, std::uint64_t seed, Device device,
              const Sandbox* sandbox) {
  const Timer timer;
  Verdict verdict{.exercise = &exercise, .file = work_folder / exercise.file(), .seed = seed};
  reject_on_error(verdict, [&] {
    const bool uses_gpu = device == Device::gpu && exercise.is_cuda();
    const std::string gpu = uses_gpu ? require_gpu() : "";
    verdict.source = read_source(work_folder, exercise.file());
    reject_if_untouched(exercise, verdict.source);
    reject_hidden_lines(verdict.source);
    reject_private_includes(verdict.source);
    judge_on(device == Device::gpu ? Device::simulator : device, verdict, sandbox);
    if (uses_gpu && !verdict.failure) {
      verdict.card = gpu;
      judge_on(Device::gpu, verdict, sandbox);
      if (verdict.failure) require_working_gpu(gpu_trial_module());
    }
  });
  if (verdict.status() == Status::compile_error) {
    const std::string cause = explain_characters(verdict.source, verdict.failure->location.line);
    if (!cause.empty()) verdict.failure->diagnosis = cause;
  }
  verdict.seconds = timer.seconds();
  return verdict;
}

std::string verdict_fingerprint(const Exercise& exercise, const Source& source) {
  std::string facts = fmt::format("{}\n{} {} {} {}", source.text, headers_digest(), toolchain_digest(),
                                  exercise.cpu_seconds, exercise.memory_mib);
  for (const fs::path& file :
       {check_program(exercise.chapter), exercise.adapter(), exercise.skeleton(), helper_path("child-race"),
        helper_path("cuda-runtime.so"), helper_path("opencl-runner.so"), helper_path(lowering_helper)}) {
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
