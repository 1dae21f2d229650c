#include "curriculum/routes.hpp"

#include "system/pattern.hpp"
#include "tests/project/support/lesson.hpp"

namespace convlab::routes_test {

int minutes_for(const Exercise& exercise) {
  const std::string lesson = join(split(read_file(exercise.lesson())), " ");
  const Match time = Pattern("`" + exercise.name + R"(\.\w+`, about (\d+) (minutes|hours))").search(lesson);
  REQUIRE(time);
  return std::stoi(time[1]) * (time[2] == "hours" ? 60 : 1);
}

TEST_CASE("the page of routes has each week of routes.toml, with the sum of its lessons' times") {
  const std::string page = read_file(course_root() / "docs/routes.md");
  for (const Route& route : read_routes(course_folder("chapters"))) {
    for (std::size_t week = 0; week < route.weeks.size() && !route.weeks[week].empty(); ++week) {
      int minutes = 0;
      for (const std::string& name : route.weeks[week]) minutes += minutes_for(the_course().select_one(name));
      const std::string row =
          fmt::format("| {} | `{}` | {} |", week + 1, join(route.weeks[week], "`, `"), (minutes + 30) / 60);
      INFO(row);
      CHECK(contains(page, row));
    }
  }
}

}  // namespace convlab::routes_test
