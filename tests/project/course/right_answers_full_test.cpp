#include "curriculum/installation.hpp"
#include "sandbox/sandbox.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::right_answers_full_test {

// Tries the verdict's module on the following seeds too.
void check_passes(Verdict verdict, std::uint64_t last_seed) {
  if (!is_available(verdict)) return;
  while (!verdict.failure && verdict.seed < last_seed) try_next_seed(verdict);
  INFO(shown(verdict));
  CHECK(verdict.status() == Status::passed);
}

TEST_CASE("right answers that are written differently pass, and so do the solutions on other seeds") {
  const Fixture fixture;
  for (const Chapter* chapter : chapters_under_test()) {
    const fs::path alternatives = course_folder("solutions") / chapter->name / "alternatives";
    if (!fs::exists(alternatives)) continue;
    for (const fs::path& file : fs::directory_iterator(alternatives)) {
      INFO(file);
      // Named "exercise.how_it_differs.cpp".
      const std::string id = chapter->name + "/" + file.stem().stem().string();
      check_passes(fixture.judge_text(id, read_file(file), 2), 5);
    }
  }

  // These are confined as when a class is marked. The other tests judge with the user's own rights.
  if (!has_file(helper_path("confine"))) return;
  const Isolation isolation;
  for (const Chapter* chapter : chapters_under_test()) {
    for (const Exercise& exercise : chapter->exercises) {
      const Sandbox sandbox(isolation, exercise);
      check_passes(judge(exercise, course_folder("solutions"), 2, Device::simulator, &sandbox), 4);
    }
  }
}

}  // namespace convlab::right_answers_full_test
