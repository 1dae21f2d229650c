#include "tools/convlab/verbs/teach/edition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "curriculum/installation.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

// Not an editor's backups, or whatever else has been left beside the sources.
bool is_course_file(const fs::path& path) {
  static const std::set<fs::path> kinds{".cmake", ".cpp",  ".css", ".cu",  ".h",  ".hpp",
                                        ".in",    ".html", ".inc", ".js",  ".md", ".pl",
                                        ".png",   ".sh",   ".svg", ".txt", ".xml"};
  return (kinds.contains(path.extension()) || is_header(path)) && !path.filename().string().starts_with('.');
}

bool is_example(const fs::path& path) {
  return path.extension() == ".txt" || path.extension() == ".config" ||
         (path.parent_path().filename() == "examples" && is_course_file(path));
}

// They tell how work is marked and compared, and so how that could be evaded.
bool is_for_instructors(const std::string& path) {
  constexpr std::array starts{"docs/architecture.md",
                              "docs/grading.md",
                              "docs/instructor_guide.md",
                              "docs/writing_an_exercise.md",
                              "docs/figures/class_page",
                              "docs/figures/quiz_page",
                              "common/confine/",
                              "tools/convlab/code/",
                              "tools/convlab/verbs/grade/",
                              "tools/convlab/verbs/quiz/",
                              "tools/convlab/verbs/teach/"};
  return std::ranges::any_of(starts, [&](const char* start) { return path.starts_with(start); });
}

class Edition {
 public:
  void add(const fs::path& path) { files[path] = read_file(course_root() / path); }

  void add_below(const fs::path& folder, bool (*is_wanted)(const fs::path&) = is_course_file) {
    if (!fs::exists(course_root() / folder)) return;
    // Links become copies, which any archive and any system can hold.
    constexpr auto following_links = fs::directory_options::follow_directory_symlink;
    for (const auto& entry : fs::recursive_directory_iterator(course_root() / folder, following_links)) {
      if (entry.is_regular_file() && is_wanted(entry.path()))
        add(entry.path().lexically_relative(course_root()));
    }
  }

  void add_chapter(const Chapter& chapter, const std::vector<const Exercise*>& wanted,
                   std::optional<int> hints) {
    const fs::path lesson_folder = fs::path("chapters") / chapter.name;
    const fs::path checks = fs::path("tests") / chapter.name;
    // The command is compiled against every chapter's contracts.
    add_below(lesson_folder, is_header);
    add_below(checks, is_header);
    std::set<std::string> names;
    for (const Exercise* exercise : wanted) {
      if (exercise->chapter == chapter.name) names.insert(exercise->name);
    }
    if (names.empty()) return;

    add(lesson_folder / "README.md");
    add(lesson_folder / "chapter.toml");
    add_below(lesson_folder, is_example);
    if (names.size() < chapter.exercises.size() || hints)
      files[lesson_folder / "chapter.toml"] = manifest_of_only(course_root() / lesson_folder, names, hints);
    add_below(checks);
    for (const Exercise& exercise : chapter.exercises) {
      if (names.contains(exercise.name)) add("chapters/" + exercise.file());
    }
  }

  // A link to a page that is left out becomes plain text.
  void drop_dead_links() {
    static const Pattern link(R"(\[([^\]]+)\]\(([^)#:]+\.md)[^)]*\))");
    for (auto& [path, text] : files) {
      if (!path.ends_with(".md")) continue;
      for (const Match& each : link.search_all(text)) {
        const fs::path target = (fs::path(path).parent_path() / each[2]).lexically_normal();
        if (!files.contains(target)) text = replaced(text, each[0], each[1]);
      }
    }
  }

  void drop_dead_subpages() {
    std::string& sections = files.at("docs/site_sections.dox.in");
    constexpr std::string_view entry = "/// - \\subpage ";
    std::vector<std::string> lines = split(sections);
    std::erase_if(lines, [&](const std::string& line) {
      if (line == "/// For instructors:") return !files.contains("docs/instructor_guide.md");
      return line.starts_with(entry) && !files.contains("docs/" + line.substr(entry.size()) + ".md");
    });
    sections = join(lines, "\n") + "\n";
  }

  FileTree files;
};

}  // namespace

FileTree student_edition(const Course& course, const std::vector<const Exercise*>& exercises,
                         const EditionOptions& options) {
  Edition edition;
  for (const char* file : {"CMakeLists.txt", "CMakePresets.json", "Makefile", "packages.txt", "pixi.toml",
                           "convlab.ipynb", "tests/CMakeLists.txt", "tools/CMakeLists.txt",
                           ".devcontainer/devcontainer.json", ".devcontainer/Dockerfile"})
    edition.add(file);
  for (const char* folder : {"cmake", "common", "docs", "tools/convlab", "tests/judge"})
    edition.add_below(folder);
  edition.add("chapters/routes.toml");
  std::string contents;
  for (const Chapter& chapter : course.chapters()) {
    edition.add_chapter(chapter, exercises, options.hints);
    if (const long count = std::ranges::count(exercises, chapter.name, &Exercise::chapter); count > 0)
      contents += fmt::format("| [{}](chapters/{}/README.md) | {} |\n", chapter.title, chapter.name, count);
  }

  FileTree& files = edition.files;
  std::string& makefile = files.at("Makefile");
  makefile.resize(std::min(makefile.size(), makefile.find("\n# A handout's Makefile ends here")));
  files["README.md"] = from_template("handout/README.md.in", {{"CHAPTERS", contents}});
  // work/ is not ignored, so a student who commits everything hands it in.
  files[".gitignore"] = "/build/\n/.pixi/\n/pixi.lock\n/submission.zip\n";
  if (!options.has_grader)
    std::erase_if(files, [](const auto& file) { return is_for_instructors(file.first); });
  edition.drop_dead_subpages();
  edition.drop_dead_links();
  return files;
}

std::string from_template(const std::string& name, const std::map<std::string, std::string>& values) {
  std::string text = read_file(course_root() / "tools/convlab/verbs/teach/templates" / name);
  for (const auto& [key, value] : values) text = replaced(text, fmt::format("@{}@", key), value);
  return text;
}

}  // namespace convlab
