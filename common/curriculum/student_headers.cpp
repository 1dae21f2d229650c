#include "curriculum/student_headers.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "check/failure.hpp"
#include "curriculum/installation.hpp"

namespace convlab {
namespace {

// The name in `#include "name"` or `#include <name>`, or nothing.
std::string included_name(std::string line) {
  if (line.find('#') == std::string::npos) return {};
  std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
  const std::string_view directive = "#include";
  if (!line.starts_with(directive) || line.size() == directive.size()) return {};
  const std::size_t begin = directive.size() + 1;
  return line.substr(begin, line.find_first_of("\">", begin) - begin);
}

// The course's files that a text includes, by line.
std::map<int, fs::path> course_includes(const std::string& text) {
  static const std::array folders{course_folder("common"), course_folder("chapters")};
  std::map<int, fs::path> found;
  int number = 0;
  for (const std::string& line : split(text)) {
    ++number;
    const std::string name = included_name(line);
    if (name.empty() || name.starts_with('/')) continue;
    for (const fs::path& folder : folders) {
      const fs::path path = folder / name;
      if (std::error_code too_long; fs::is_regular_file(path, too_long))
        found[number] = path.lexically_normal();
    }
  }
  return found;
}

void add_with_includes(const fs::path& header, std::set<fs::path>& headers) {
  if (!headers.insert(header).second) return;
  for (const auto& [line, included] : course_includes(read_file(header)))
    add_with_includes(included, headers);
}

}  // namespace

const std::set<fs::path>& student_headers() {
  static const std::set<fs::path> all = [] {
    const fs::path common = course_folder("common");
    std::set<fs::path> headers{common / "check/tolerance.hpp"};
    for (const fs::path& folder :
         {course_folder("chapters"), common / "tensor", common / "number", common / "sim/include"}) {
      for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (is_header(entry.path())) add_with_includes(entry.path(), headers);
      }
    }
    return headers;
  }();
  return all;
}

void reject_private_includes(const Source& source) {
  // Without this macro, the headers would declare the check's counters.
  if (contains(replaced(source.text, "\\\n", ""), "CONVLAB_EXERCISE_FILE")) {
    throw Rejection({.status = Status::compile_error,
                     .summary = "CONVLAB_EXERCISE_FILE belongs to the course's own checks.",
                     .diagnosis = "An exercise may not read or change the counts that it is marked on."});
  }
  for (const auto& [line, included] : course_includes(source.text)) {
    if (student_headers().contains(included)) continue;
    throw Rejection(
        {.status = Status::compile_error,
         .summary =
             fmt::format("{} belongs to the course's own checks and tools.", included.filename().string()),
         .diagnosis = "An exercise may include the chapters' headers, what those include, and the "
                      "headers in tensor/ and number/.",
         .location = {source.name, line}});
  }
}

}  // namespace convlab
