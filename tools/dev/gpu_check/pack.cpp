#include <fmt/format.h>

#include "compiler/gpu.hpp"
#include "cuda/device_run.hpp"
#include "curriculum/installation.hpp"
#include "gpu_trial/trial.hpp"
#include "remote/remote.hpp"
#include "system/input_error.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"
#include "tools/convlab/reports/verdict_text.hpp"
#include "tools/convlab/studies/exercise_study.hpp"
#include "tools/convlab/terminal/json_output.hpp"
#include "tools/dev/gpu_check/kit.hpp"
#include "verdict/gpu_trial.hpp"

namespace convlab {
namespace {

constexpr std::string_view run_script = R"sh(#!/bin/sh
# Checks, profiles and times convlab's CUDA solutions on this machine's card.
kit=$(cd "$(dirname "$0")" && pwd)
CONVLAB_CACHE=$(mktemp -d)
trap 'rm -rf "$CONVLAB_CACHE"' EXIT
export CONVLAB_CACHE
LD_LIBRARY_PATH="$kit/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$kit/bin/gpu-check"
)sh";

void copy_to(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::copy_file(from, to, fs::copy_options::overwrite_existing);
}

// With the libraries that it loads, except the C library's and NVIDIA's, which must be the other machine's
// own.
void copy_program(const fs::path& from, const fs::path& to, const fs::path& kit) {
  copy_to(from, to);
  static const Pattern loaded(R"(^\s*(lib(?!(?:c|m|dl|rt|pthread)\.|cu|nv)\S+) => (/.*) \()");
  for (const std::string& line : split(run({.arguments = {"ldd", from}}, {}).output)) {
    if (const Match match = loaded.search(line)) copy_to(match[2], kit / "lib" / match[1]);
  }
}

void pack_trial(const fs::path& kit) {
  const fs::path folder = trial_folder(kit);
  copy_program(gpu_trial_module().library, folder / "module.so", kit);
  Child child(gpu_trial_module(Device::simulator).child_setup({}));
  Json counts = Json::object();
  for (const gpu_trial::Pattern& pattern : gpu_trial::patterns) {
    const DeviceRun run = Remote<DeviceRun(gpu_trial::Pattern)>(child, "pattern")(pattern);
    const std::string name =
        fmt::format("{} bytes, stride {}, {} to each", 4 * pattern.floats, pattern.stride, pattern.sharers);
    write_file(folder / name, child.last_call().transcript);
    for (int kind = sim::global_load; kind <= sim::shared_store; ++kind) {
      const sim::Requests& requests = run.seen.report.launches.at(0).counters.traffic[kind];
      counts[name][fmt::format("{} requests", sim::traffic_names[kind])] = requests.count;
      counts[name][fmt::format("{} {}", sim::traffic_names[kind], sim::cost_units[kind])] = requests.cost;
    }
  }
  write_file(folder / "counts.json", json_text(counts));
}

// The one that is most like the GPU that the kit is built for.
const sim::Target& nearest_target() {
  const int capability = std::stoi(gpu_architecture().substr(3));
  return *std::ranges::min_element(
      sim::targets, {}, [&](const sim::Target& target) { return std::abs(target.capability - capability); });
}

Json estimate_of(const Verdict& verdict) {
  const sim::Target& target = nearest_target();
  const sim::Study study =
      profile_exercise(*verdict.exercise, verdict.source, verdict.longest_call(), target).study;
  double seconds = 0;
  for (const std::size_t launch : study.launches)
    seconds += sim::estimate(study.profiles[launch], target).seconds;
  return {{"target", target.product}, {"seconds", seconds}};
}

void pack_exercise(const Exercise& exercise, const fs::path& kit) {
  const fs::path folder = exercise_folder(kit, exercise);
  const Source source = read_source(course_folder("solutions"), exercise.file());
  copy_program(build_module(check_recipe(exercise, source, Device::gpu)).library, folder / "module.so", kit);

  const Verdict verdict = judge(exercise, course_folder("solutions"), 1);
  if (verdict.failure) throw std::runtime_error(verdict_text(verdict, {}));
  Json counts = Json::object();
  for (const PartResult& part : verdict.parts) {
    // On a grid of many blocks, the hardware's counter of wavefronts reads high. The trial compares those.
    for (const Figure& figure : part.figures) {
      if (!figure.name.ends_with("wavefronts")) counts[part.name][figure.name] = figure.value;
    }
    if (!part.figures.empty()) write_file(folder / part.name, part.measured.transcript);
  }
  write_file(folder / "counts.json", json_text(counts));
  write_file(folder / "estimate.json", json_text(estimate_of(verdict)));
}

}  // namespace

void pack_kit(const fs::path& kit, const std::string& selector) {
  if (fs::exists(kit) && !fs::is_empty(kit)) throw InputError("{} is not empty", display_path(kit));
  const Course course(course_folder("chapters"));
  pack_trial(kit);
  for (const Exercise* exercise : selector.empty() ? course.exercises() : course.select(selector)) {
    if (!exercise->is_cuda()) continue;
    print("Packing " + exercise->id() + "\n");
    pack_exercise(*exercise, kit);
    const fs::path manifest = fs::path(exercise->chapter) / "chapter.toml";
    copy_to(course_folder("chapters") / manifest, kit / "share/convlab/chapters" / manifest);
    for (const std::string& helper : {"check-" + exercise->chapter, std::string("child-fast")})
      copy_program(helper_path(helper), kit / "libexec/convlab" / helper, kit);
  }
  copy_program(fs::read_symlink("/proc/self/exe"), kit / "bin/gpu-check", kit);
  write_file(kit / "run", run_script);
  fs::permissions(kit / "run", fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
  print(fmt::format("To use another machine's GPU, copy {} there and start its `run`.\n", display_path(kit)));
}

}  // namespace convlab
