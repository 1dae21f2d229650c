#include "tests/project/support/fixture.hpp"
#include "tests/project/support/known_mistakes.hpp"

namespace convlab::mistakes_full_test {

void check_rejected(const KnownMistake& mistake, const Verdict& verdict) {
  INFO(mistake.name << "\n" << shown(verdict));
  CHECK(status_name(verdict.status()) == mistake.status);
  CHECK(contains(shown(verdict), mistake.says));
}

TEST_CASE("every known mistake is rejected with its diagnosis") {
  const Fixture fixture;
  for (const Chapter* chapter : chapters_under_test()) {
    for (const KnownMistake& mistake : known_mistakes(*chapter)) {
      Verdict verdict = fixture.judge_text(mistake.exercise, mistake.text, 1);
      if (!is_available(verdict)) continue;
      check_rejected(mistake, verdict);
      CHECK(verdict.points < verdict.exercise->check_points());
      if (!verdict.module) continue;

      while (verdict.seed < 3) {
        try_next_seed(verdict);
        check_rejected(mistake, verdict);
      }
    }
  }
}

}  // namespace convlab::mistakes_full_test
