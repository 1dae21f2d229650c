#include <fmt/core.h>

#include <regex>

#include "curriculum/installation.hpp"
#include "system/input_error.hpp"
#include "system/text.hpp"
#include "tools/convlab/reports/verdict_text.hpp"
#include "tools/convlab/terminal/json_output.hpp"
#include "tools/dev/gpu_check/kit.hpp"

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
  static const std::regex loaded(R"(^\s*(lib(?!(?:c|m|dl|rt|pthread)\.|cu|nv)\S+) => (/.*) \()");
  for (const std::string& line : split(run({.arguments = {"ldd", from}}, {}).output)) {
    if (std::smatch match; std::regex_search(line, match, loaded))
      copy_to(match.str(2), kit / "lib" / match.str(1));
  }
}

void pack_exercise(const Exercise& exercise, const fs::path& kit) {
  const fs::path folder = exercise_folder(kit, exercise);
  const Source source = read_source(course_folder("solutions"), exercise.file());
  copy_program(build_module(check_recipe(exercise, source, Device::gpu)).library, folder / "module.so", kit);

  const Verdict verdict = judge(exercise, course_folder("solutions"), 1);
  if (verdict.failure) throw std::runtime_error(verdict_text(verdict, {}));
  Json counts = Json::object();
  for (const PartResult& part : verdict.parts) {
    for (const Figure& figure : part.figures) counts[part.name][figure.name] = figure.value;
    if (!part.figures.empty()) write_file(folder / part.name, part.measured.transcript);
  }
  write_file(folder / "counts.json", json_text(counts));
}

}  // namespace

void pack_kit(const fs::path& kit) {
  if (fs::exists(kit) && !fs::is_empty(kit)) throw InputError("{} is not empty", display_path(kit));
  const Course course(course_folder("chapters"));
  for (const Exercise* exercise : course.exercises()) {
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
  print(
      fmt::format("To use another machine's card, copy {} there and start its `run`.\n", display_path(kit)));
}

}  // namespace convlab
