#include "curriculum/installation.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::documents_test {

std::vector<fs::path> documents() {
  std::vector<fs::path> found{course_root() / "README.md"};
  for (const char* folder : {"chapters", "docs"}) {
    for (const auto& entry : fs::recursive_directory_iterator(course_root() / folder)) {
      if (entry.path().extension() == ".md") found.push_back(entry.path());
    }
  }
  return found;
}

// The text between each `open` and the next `close`.
std::vector<std::string> between(const std::string& text, const std::string& open, const std::string& close) {
  std::vector<std::string> found;
  for (std::size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    found.push_back(text.substr(at, text.find(close, at) - at));
  }
  return found;
}

// A snippet is a fenced block after the line "<!-- from PATH -->".
TEST_CASE("pasted snippets are what their files hold") {
  for (const fs::path& document : documents()) {
    for (const std::string& snippet : between(read_file(document), "\n<!-- from ", "\n```\n")) {
      const std::vector<std::string> lines = split(snippet);
      const std::string source = lines.front().substr(0, lines.front().find(' '));
      INFO(document << "\n" << snippet);
      CHECK(contains(read_file(course_root() / source), join({lines.begin() + 2, lines.end()}, "\n")));
      CHECK(!source.starts_with("solutions/"));
    }
  }
}

TEST_CASE("links and figures lead to files") {
  for (const fs::path& document : documents()) {
    for (const std::string& target : between(read_file(document), "](", ")")) {
      if (target.starts_with("http") || target.starts_with('#') || contains(target, " ")) continue;
      INFO(document << " links to " << target);
      CHECK(fs::exists(document.parent_path() / target.substr(0, target.find('#'))));
    }
  }
}

}  // namespace convlab::documents_test
