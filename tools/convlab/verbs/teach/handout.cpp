#include "curriculum/installation.hpp"
#include "system/input_error.hpp"
#include "system/text.hpp"
#include "tools/convlab/terminal/terminal.hpp"
#include "tools/convlab/verbs/teach/edition.hpp"
#include "tools/convlab/verbs/teach/teach.hpp"

namespace convlab {

Exit hand_out(const fs::path& out, const std::vector<std::string>& only) {
  if (fs::exists(out) && !(fs::is_directory(out) && fs::is_empty(out)))
    throw InputError("{} is not a new or empty folder, and nothing in it was changed", display_path(out));
  const Course course(course_folder("chapters"));
  const std::vector<const Exercise*> exercises = only.empty() ? course.exercises() : course.select_each(only);
  for (const auto& [path, bytes] : student_edition(course, exercises)) write_if_changed(out / path, bytes);
  say(fmt::format("{} holds a student edition of {}, with no solutions. Students start it with make.",
                  display_path(out), counted(std::ssize(exercises), "exercise")));
  return all_well;
}

}  // namespace convlab
