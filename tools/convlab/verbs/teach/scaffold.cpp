
#include "curriculum/installation.hpp"
#include "system/input_error.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"
#include "tools/convlab/terminal/terminal.hpp"
#include "tools/convlab/verbs/teach/edition.hpp"
#include "tools/convlab/verbs/teach/teach.hpp"

namespace convlab {
namespace {

// "box_blur" becomes "Box blur".
std::string as_title(const std::string& name) {
  std::string title = replaced(name, "_", " ");
  title.front() = static_cast<char>(std::toupper(title.front()));
  return title;
}

// An existing chapter by any of its selectors, or else the name of a new one.
std::string chapter_called(const Course& course, const std::string& name) {
  if (Pattern(R"(\d\d_[a-z][a-z0-9_]*)").match(name)) {
    for (const Chapter& chapter : course.chapters()) {
      if (chapter.name != name && chapter.name.starts_with(name.substr(0, 3)))
        throw InputError("chapter {} is {}: use that, or a new number", name.substr(0, 2), chapter.name);
    }
    return name;
  }
  try {
    if (course.find(name) == nullptr) return course.select(name).front()->chapter;
  } catch (const InputError&) {
    // The advice below is more to the point.
  }
  throw InputError("'{}' is not a chapter: name one, or make a new one such as 09_extra", name);
}

// A lesson ends with its measurements, questions and reading.
std::string with_section(const std::string& lesson, const std::string& section) {
  const std::size_t ending =
      std::min({lesson.find("\n## What we measured"), lesson.find("\n## What real libraries do"),
                lesson.find("\n## Questions"), lesson.size()});
  return lesson.substr(0, ending) + "\n" + section + lesson.substr(ending);
}

}  // namespace

Exit scaffold(const std::string& id) {
  const Match parts =
      id.size() <= 100 ? Pattern(R"(([^/]+)/([a-z][a-z0-9]*(_[a-z0-9]+)*))").match(id) : Match{};
  if (!parts)
    throw InputError("name it as CHAPTER/NAME, such as 01_naive/box_blur, in small letters, digits and _");
  if (!runs_from_checkout() || !fs::exists(course_folder("solutions")))
    throw InputError("a new exercise must be built with the course: run this in a full checkout");
  const Course course(course_folder("chapters"));
  const std::string chapter = chapter_called(course, parts[1]);
  const std::string name = parts[2];
  if (const Exercise* other = course.find(name))
    throw InputError("there is already an exercise {}", other->id());

  const std::map<std::string, std::string> values{
      {"CHAPTER", chapter}, {"NAME", name}, {"TITLE", as_title(name)}};
  const auto text = [&](const std::string& file) {
    return from_template("exercise/" + file + ".in", values);
  };
  const auto path = [&](const char* top, const std::string& file) {
    return course_root() / top / chapter / file;
  };
  const FileTree made{{path("chapters", name + ".hpp"), text("contract.hpp")},
                      {path("chapters", name + ".cpp"), text("skeleton.cpp")},
                      {path("solutions", name + ".cpp"), text("solution.cpp")},
                      {path("tests", name + ".cpp"), text("check.cpp")},
                      {path("tests", "adapters/" + name + ".cpp"), text("adapter.cpp")}};
  for (const auto& [file, bytes] : made) {
    if (fs::exists(file)) throw InputError("{} is already there: choose another name", display_path(file));
  }

  const auto so_far = [](const fs::path& file, const std::string& otherwise) {
    return fs::exists(file) ? read_file(file) : otherwise;
  };
  const std::string title = as_title(chapter.substr(3));
  const fs::path lesson = path("chapters", "README.md");
  const fs::path manifest = path("chapters", "chapter.toml");
  const fs::path mistakes = path("solutions", "mistakes.toml");
  const FileTree extended{
      {lesson,
       with_section(
           so_far(lesson, fmt::format("# {}. {}\n\n## Before you start\n\nYou need C++, and nothing else.\n",
                                      std::stoi(chapter), title)),
           text("section.md"))},
      {manifest,
       so_far(manifest, fmt::format("format = 1\ntitle = \"{}\"\n", title)) + "\n" + text("manifest.toml")},
      {mistakes, so_far(mistakes, "format = 1\n") + "\n" + text("mistakes.toml")}};

  for (const FileTree* files : {&made, &extended}) {
    for (const auto& [file, bytes] : *files) {
      print(fmt::format("  {:<9} {}\n", fs::exists(file) ? "added to" : "made", display_path(file)));
      write_if_changed(file, bytes);
    }
  }
  print(
      fmt::format("\nIt is a small working exercise, for you to turn into your own. Try it first:\n\n"
                  "  make build\n  convlab check {} --work {}\n",
                  name, display_path(course_folder("solutions"))));
  return all_well;
}

}  // namespace convlab
