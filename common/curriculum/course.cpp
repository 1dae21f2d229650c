#include "curriculum/course.hpp"

#include <algorithm>
#include <cmath>

#include "curriculum/installation.hpp"
#include "system/input_error.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

// "01_naive", "naive", "01" or "1".
bool names_chapter(const std::string& selector, const std::string& chapter) {
  const std::size_t separator = chapter.find('_');
  const std::string number = chapter.substr(0, separator);
  return selector == chapter || selector == chapter.substr(separator + 1) || selector == number ||
         "0" + selector == number;
}

bool names_exercise(const std::string& selector, const Exercise& exercise) {
  return selector == exercise.id() || selector == exercise.name ||
         selector == exercise.name + exercise.extension || ("/" + selector).ends_with("/" + exercise.file());
}

std::string list_ids(const std::vector<const Exercise*>& exercises) {
  std::vector<std::string> ids(exercises.size());
  std::ranges::transform(exercises, ids.begin(), &Exercise::id);
  return join(ids, ", ");
}

}  // namespace

int SpeedGoal::points_for(double figure) const {
  int points = 0;
  for (const Tier& tier : tiers) points += figure >= tier.at_least ? tier.points : 0;
  return points;
}

int Exercise::check_points() const {
  int points = 0;
  for (const Part& part : parts) points += part.points;
  return points;
}

int Exercise::max_points() const {
  return check_points() + (speed ? speed->points_for(HUGE_VAL) : 0);
}

fs::path Exercise::skeleton() const {
  return course_folder("chapters") / file();
}

fs::path Exercise::solution() const {
  return course_folder("solutions") / file();
}

fs::path Exercise::adapter() const {
  return course_folder("tests") / chapter / "adapters" / (name + ".cpp");
}

fs::path Exercise::lesson() const {
  return course_folder("chapters") / chapter / "README.md";
}

Course::Course(const fs::path& chapters) {
  if (!fs::is_directory(chapters)) throw InputError("the course is not at {}: run make", chapters.string());
  for (const auto& entry : fs::directory_iterator(chapters)) {
    if (fs::exists(entry.path() / "chapter.toml")) chapters_.push_back(read_chapter(entry.path()));
  }
  std::ranges::sort(chapters_, {}, &Chapter::name);
}

std::vector<const Exercise*> Course::exercises() const {
  std::vector<const Exercise*> all;
  for (const Chapter& chapter : chapters_) {
    for (const Exercise& exercise : chapter.exercises) all.push_back(&exercise);
  }
  return all;
}

std::vector<const Exercise*> Course::select(const std::string& selector) const {
  std::vector<const Exercise*> found = exercises();
  std::erase_if(found, [&](const Exercise* exercise) { return !names_exercise(selector, *exercise); });
  if (found.size() > 1) throw InputError("'{}' could be any of {}", selector, list_ids(found));
  if (!found.empty()) return found;

  // A shell completes a chapter as "work/01_naive/".
  const fs::path path = fs::path(selector + "/").lexically_normal().parent_path();
  found = exercises();
  std::erase_if(found,
                [&](const Exercise* exercise) { return !names_chapter(path.filename(), exercise->chapter); });
  if (found.empty())
    throw InputError("no exercise or chapter is called '{}': convlab list shows them", selector);
  return found;
}

std::vector<const Exercise*> Course::select_each(const std::vector<std::string>& selectors) const {
  std::vector<const Exercise*> found;
  for (const std::string& selector : selectors) {
    for (const Exercise* exercise : select(selector)) {
      if (std::ranges::count(found, exercise) == 0) found.push_back(exercise);
    }
  }
  return found;
}

const Exercise* Course::find(const std::string& name) const {
  for (const Exercise* exercise : exercises()) {
    if (names_exercise(name, *exercise)) return exercise;
  }
  return nullptr;
}

const Exercise& Course::select_one(const std::string& selector) const {
  const std::vector<const Exercise*> found = select(selector);
  if (found.size() > 1) throw InputError("'{}' is a chapter: choose one of {}", selector, list_ids(found));
  return *found.front();
}

}  // namespace convlab
