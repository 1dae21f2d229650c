#include "curriculum/installation.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::solutions_test {

TEST_CASE("every solution passes, with no warning") {
  for (const Chapter* chapter : chapters_under_test()) {
    for (const Exercise& exercise : chapter->exercises) {
      const Verdict verdict = judge(exercise, course_folder("solutions"), 1);
      INFO(shown(verdict));
      if (!is_available(verdict)) continue;
      CHECK(verdict.status() == Status::passed);
      CHECK(verdict.points == exercise.check_points());
      CHECK((verdict.module && verdict.module->warnings.empty()));
    }
  }
}

TEST_CASE("every skeleton compiles cleanly and is todo, with no points") {
  const Fixture fixture;
  for (const Chapter* chapter : chapters_under_test()) {
    for (const Exercise& exercise : chapter->exercises) {
      const Verdict untouched = judge(exercise, course_folder("chapters"), 1);
      CHECK(untouched.status() == Status::todo);
      CHECK(untouched.points == 0);

      // An untouched skeleton is not even compiled, so this one has a comment added.
      const Verdict verdict =
          fixture.judge_text(exercise.id(), read_file(exercise.skeleton()) + "// Begun.\n");
      INFO(shown(verdict));
      if (!is_available(verdict)) continue;
      const bool is_repair = !contains(read_file(exercise.skeleton()), "todo();");
      CHECK((is_repair ? verdict.status() == Status::faulty || verdict.status() == Status::over_budget
                       : verdict.status() == Status::todo));
      CHECK(verdict.points == 0);
      CHECK((verdict.module && verdict.module->warnings.empty()));
    }
  }
}

}  // namespace convlab::solutions_test
