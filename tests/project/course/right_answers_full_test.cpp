#include "curriculum/installation.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::right_answers_full_test {

void require_passes(const Fixture& fixture, const std::string& exercise, const fs::path& file) {
  for (std::uint64_t seed = 2; seed < 5; ++seed) {
    const Verdict verdict = fixture.judge_text(exercise, read_file(file), seed);
    INFO(file << "\n" << shown(verdict));
    if (is_available(verdict)) CHECK(verdict.status() == Status::passed);
  }
}

TEST_CASE("the solutions pass on other seeds, and so do right answers written differently") {
  const Fixture fixture;
  for (const Chapter* chapter : chapters_under_test()) {
    for (const Exercise& exercise : chapter->exercises)
      require_passes(fixture, exercise.id(), exercise.solution());
    const fs::path alternatives = course_folder("solutions") / chapter->name / "alternatives";
    if (!fs::exists(alternatives)) continue;
    for (const auto& entry : fs::directory_iterator(alternatives)) {
      // Named "exercise.how_it_differs.cpp".
      require_passes(fixture, chapter->name + "/" + entry.path().stem().stem().string(), entry.path());
    }
  }
}

}  // namespace convlab::right_answers_full_test
