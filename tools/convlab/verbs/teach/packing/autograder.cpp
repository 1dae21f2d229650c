#include <algorithm>

#include "curriculum/assignment.hpp"
#include "curriculum/installation.hpp"
#include "tools/convlab/terminal/terminal.hpp"
#include "tools/convlab/verbs/teach/edition.hpp"
#include "tools/convlab/verbs/teach/packing/zip_file.hpp"
#include "tools/convlab/verbs/teach/teach.hpp"

namespace convlab {
namespace {

// Ubuntu 22.04 may have no package of it. It is all headers, so this machine's copy can go along.
void add_toml_library(std::vector<PackedFile>& files) {
  const fs::path headers = fs::path(CONVLAB_TOML_INCLUDE) / "toml++";
  if (!fs::is_directory(headers)) return;
  for (const auto& entry : fs::recursive_directory_iterator(headers)) {
    if (entry.is_regular_file())
      files.push_back(
          {"spare/include/toml++" / entry.path().lexically_relative(headers), read_file(entry.path())});
  }
  files.push_back(
      {"spare/tomlplusplusConfig.cmake", from_template("gradescope/tomlplusplusConfig.cmake.in")});
}

std::string packages_for(const Assignment& assignment) {
  std::set<std::string> packages;
  for (const Exercise* exercise : assignment.exercises()) {
    for (const Library& library : exercise->needs) packages.insert(library.package);
    if (exercise->has_kernels()) packages.insert("clang");
    if (exercise->speed) packages.insert(probe_recipe().needs.front().package);
    if (exercise->is_opencl() || std::ranges::count(exercise->needs, "-lOpenCL", &Library::link) > 0)
      packages.insert({"clang", "ocl-icd-opencl-dev", "opencl-clhpp-headers", "pocl-opencl-icd"});
  }
  return join({packages.begin(), packages.end()}, " ");
}

}  // namespace

Exit pack_autograder(const fs::path& assignment_file, const std::vector<std::string>& only,
                     const fs::path& zip) {
  require_zip_name(zip);
  const Course course(course_folder("chapters"));
  Assignment assignment = read_assignment(course, assignment_file, only);
  if (!assignment.seed) assignment.seed = fresh_seed();

  std::vector<PackedFile> files{
      {"setup.sh", from_template("gradescope/setup.sh.in", {{"PACKAGES", packages_for(assignment)}})},
      {"run_autograder", from_template("gradescope/run_autograder.in")},
      {"assignment.toml", assignment.text()}};
  for (const auto& [path, bytes] : student_edition(course, assignment.exercises()))
    files.push_back({"course/" + path, bytes});
  add_toml_library(files);
  write_file(zip, zip_of(files));

  std::string text =
      fmt::format("Upload {} to Gradescope, and set the autograder's points to {:g}. It marks {}.",
                  display_path(zip), assignment.worth(), counted(std::ssize(assignment.tasks), "exercise"));
  if (assignment.tasks.front().exercise.chapter != assignment.tasks.back().exercise.chapter)
    text +=
        " More than one chapter may not fit in the default ten minutes: raise the timeout, here and in "
        "run_autograder.";
  const auto is_timed = [](const Task& task) { return task.exercise.speed.has_value(); };
  if (std::ranges::any_of(assignment.tasks, is_timed))
    text += " Speed points need a container with whole cores: give it two or more.";
  say(text);
  return all_well;
}

}  // namespace convlab
