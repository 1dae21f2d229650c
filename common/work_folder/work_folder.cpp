#include "work_folder/work_folder.hpp"

#include <unistd.h>

#include "compiler/cuda_build.hpp"
#include "compiler/opencl_build.hpp"
#include "compiler/toolchain.hpp"
#include "curriculum/installation.hpp"
#include "curriculum/source.hpp"
#include "curriculum/stored_format.hpp"
#include "io/json.hpp"
#include "system/input_error.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

constexpr int folder_format = 1;

bool holds(const fs::path& path, const std::string& text) {
  return fs::is_regular_file(path) && fs::file_size(path) <= largest_source &&
         normalised(read_file(path)) == normalised(text);
}

void write_if_different(const fs::path& path, const std::string& text) {
  if (!holds(path, text)) write_if_changed(path, text);
}

// The first of "conv2d.cpp.backup-1", "conv2d.cpp.backup-2", ... that is free.
fs::path unused_name(const fs::path& file, std::string_view label) {
  for (int number = 1;; ++number) {
    fs::path name = fmt::format("{}.{}-{}", file.string(), label, number);
    if (!fs::exists(fs::symlink_status(name))) return name;
  }
}

// A YAML document, of which JSON is a kind.
std::string editor_settings(const std::string& paths, const std::vector<std::string>& flags) {
  const nlohmann::json settings{{"If", {{"PathMatch", paths}}},
                                {"CompileFlags", {{"Add", flags}, {"Remove", {"-march=*", "-std=*"}}}}};
  return "---\n" + settings.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string editor_settings() {
  std::vector<std::string> cuda = cuda_language_flags();
  cuda.emplace_back("-std=c++20");
  std::vector<std::string> opencl = opencl_language_flags();
  // Most of a kernel's names come from -D options, so the editor gets an example of each.
  opencl.insert(opencl.end(), {"-Dtodo()=", "-includeopencl/layer_options.h"});
  return editor_settings(".*[.]cu", cuda) + editor_settings(".*[.]cl", opencl) +
         editor_settings(".*/quantized[^/]*[.]cl", {"-DDATA_TYPE=uchar", "-DIS_QUANTIZED"});
}

}  // namespace

WorkFolder::WorkFolder(const fs::path& root) : root_(fs::weakly_canonical(fs::absolute(root))) {
  const fs::path format = state() / "format";
  if (fs::exists(format)) require_known_format(root_, std::atoi(read_file(format).c_str()), folder_format);
}

WorkFolder WorkFolder::nearest() {
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    for (const fs::path& candidate : {folder, folder / "work"}) {
      std::error_code unreadable;
      if (fs::is_directory(candidate / ".convlab", unreadable)) return WorkFolder(candidate);
    }
    if (!folder.has_relative_path()) break;
  }
  return WorkFolder(runs_from_checkout() ? course_root() / "work" : "work");
}

fs::path WorkFolder::progress_file() const {
  return product_path(".convlab/progress.json");
}

fs::path WorkFolder::product_path(const std::string& name) const {
  const bool is_ours = fs::is_directory(state()) && access(state().c_str(), W_OK) == 0;
  if (is_ours) return root_ / name;
  const fs::path former = cache_folder() / "folders" / former_digest(root_.string());
  std::error_code unreadable;
  return (fs::exists(former, unreadable) ? former : former.parent_path() / digest(root_.string())) / name;
}

fs::path WorkFolder::put_solution_beside(const Exercise& exercise) const {
  return put_solution_beside(exercise, {"plain", exercise.solution()});
}

fs::path WorkFolder::put_solution_beside(const Exercise& exercise, const Answer& answer) const {
  const std::string solution = read_file(answer.file);
  fs::path copy = solution_copy(exercise);
  if (answer.name != "plain") copy.replace_extension(answer.name + exercise.extension);
  if (!fs::is_directory(state()) || (fs::exists(copy) && !holds(copy, solution))) return answer.file;
  write_if_different(copy, solution);
  return copy;
}

bool WorkFolder::is_begun(const Exercise& exercise) const {
  return fs::exists(file(exercise)) && !holds(file(exercise), read_file(exercise.skeleton()));
}

std::string WorkFolder::route() const {
  return fs::exists(state() / "route") ? read_file(state() / "route") : "";
}

void WorkFolder::set_route(const std::string& name) const {
  if (!fs::is_directory(state()))
    throw InputError("{0} is not a work folder: make it one with convlab init {0}", display_path(root_));
  write_if_different(state() / "route", name);
}

std::vector<Change> WorkFolder::update(const Course& course) const {
  require_writable();
  write_if_different(state() / "format", fmt::format("{}\n", folder_format));

  // clangd looks for these files in each folder above the one being edited.
  hand_out_settings("compile_flags.txt",
                    join(language_flags(), "\n") + "\n" + join(target_flags(), "\n") + "\n");
  hand_out_settings(".clangd", editor_settings());
  // All else may be committed. These hold this machine's paths, or can be made again.
  hand_out_settings(".gitignore",
                    "/compile_flags.txt\n/.clangd\n/.convlab/compile_flags.txt\n/.convlab/.clangd\n*.html\n");

  std::vector<Change> changes;
  for (const Exercise* exercise : course.exercises()) {
    if (const auto change = update(*exercise)) changes.push_back(*change);
  }
  return changes;
}

void WorkFolder::hand_out_settings(const std::string& name, const std::string& text) const {
  const fs::path original = state() / name;
  if (fs::exists(root_ / name) && !(fs::exists(original) && holds(root_ / name, read_file(original)))) return;
  write_if_different(root_ / name, text);
  write_if_different(original, text);
}

std::optional<Change> WorkFolder::update(const Exercise& exercise) const {
  const std::string skeleton = read_file(exercise.skeleton());
  const fs::path path = file(exercise);
  const fs::path original = handed_out(exercise);

  std::optional<Change> change;
  if (!fs::exists(fs::symlink_status(path))) {
    change = {Change::Kind::added, path};
  } else if (fs::exists(original) && !holds(original, skeleton)) {
    const bool untouched = holds(path, read_file(original));
    change = untouched ? Change{Change::Kind::corrected, path}
                       : Change{Change::Kind::kept, unused_name(path, "new")};
  }
  if (change) write_if_different(change->file, skeleton);
  write_if_different(original, skeleton);
  return change;
}

std::optional<fs::path> WorkFolder::reset(const Exercise& exercise) const {
  require_writable();
  const std::string skeleton = read_file(exercise.skeleton());
  const fs::path path = file(exercise);
  std::optional<fs::path> backup;
  if (fs::exists(path) && !holds(path, skeleton)) {
    backup = unused_name(path, "backup");
    copy_whole_file(path, *backup);
  }
  write_if_different(path, skeleton);
  if (fs::is_directory(state())) write_if_different(handed_out(exercise), skeleton);
  return backup;
}

void WorkFolder::require_writable() const {
  bool is_course = root_ == course_root();
  for (const char* own : {"chapters", "common", "solutions", "tests"})
    is_course = is_course || is_within(root_, course_folder(own));
  if (is_course) throw InputError("{} is part of the course: choose another folder", display_path(root_));
  if (fs::exists(root_) && !fs::is_directory(root_))
    throw InputError("{} is not a folder", display_path(root_));
}

}  // namespace convlab
