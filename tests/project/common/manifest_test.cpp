#include "system/input_error.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::manifest_test {

std::string refusal_of(const std::string& last_line) {
  const ScratchFolder chapters;
  fs::create_directories(chapters.path() / "01_one");
  write_file(chapters.path() / "01_one/chapter.toml",
             "format = 1\ntitle = ''\n[[exercise]]\nname = 'blur'\ntitle = ''\nsection = ''\n"
             "parts = [{ name = 'all', points = 1 }]\n" +
                 last_line);
  try {
    const Course course(chapters.path());
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

TEST_CASE("a misspelt ability is refused, with its line") {
  CHECK(refusal_of("algorithm = { dimensions = [2], supports = ['threads'] }").empty());
  REQUIRE_SAYS(refusal_of("algorithm = { dimensions = [2], supports = ['thread'] }"),
               "chapter.toml:8: supports may hold");
}

}  // namespace convlab::manifest_test
