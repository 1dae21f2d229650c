#include <algorithm>

#include "curriculum/answers.hpp"
#include "curriculum/installation.hpp"
#include "system/pattern.hpp"
#include "tests/project/support/fixture.hpp"
#include "tests/project/support/known_mistakes.hpp"

namespace convlab::authoring_test {

TEST_CASE("no exercise lacks a part") {
  for (const Chapter* chapter : chapters_under_test()) {
    const std::vector<KnownMistake> mistakes = known_mistakes(*chapter);
    for (const Exercise& exercise : chapter->exercises) {
      INFO(exercise.id());
      CHECK(fs::exists(exercise.solution()));
      CHECK(fs::exists(exercise.adapter()));
      CHECK(fs::exists(course_folder("tests") / (exercise.id() + ".cpp")));
      CHECK(exercise.hints.size() == 3);
      CHECK(std::ranges::count(mistakes, exercise.id(), &KnownMistake::exercise) >= 3);

      const std::string skeleton = read_file(exercise.skeleton());
      CHECK(contains(skeleton, "TODO"));
      CHECK(contains(skeleton, '"' + exercise.section + '"'));
      CHECK(!contains(read_file(exercise.solution()), "TODO"));

      const std::string lesson = read_file(exercise.lesson());
      CHECK(contains(lesson, "\n## " + exercise.section + "\n"));
      CHECK(contains(lesson, "convlab check " + exercise.name + "\n"));
    }
  }
}

TEST_CASE("every solution that is offered beside the plain one says why it is worth reading") {
  for (const Chapter* chapter : chapters_under_test()) {
    for (const Exercise& exercise : chapter->exercises) {
      for (const Answer& answer : answers_to(exercise)) {
        INFO(answer.file);
        CHECK((answer.name == "plain" || answer.why.size() > 80));
      }
    }
  }
}

TEST_CASE(
    "each lesson says what it needs and teaches, and how long each exercise takes, and has an answer key") {
  for (const Chapter* chapter : chapters_under_test()) {
    const std::string lesson = join(split(read_file(chapter->exercises.front().lesson())), " ");
    CHECK(contains(lesson, " ## Before you start "));
    CHECK((!contains(lesson, "## Questions") ||
           fs::exists(course_folder("solutions") / chapter->name / "answers.md")));
    for (const Exercise& exercise : chapter->exercises) {
      INFO(exercise.id());
      CHECK(Pattern("`" + exercise.name + "\\.\\w+`, about \\d+ (minutes|hours) \\(an estimate\\)")
                .search(lesson));
    }
  }
}

TEST_CASE("every skeleton is in its chapter's manifest") {
  for (const Chapter* chapter : chapters_under_test()) {
    for (const auto& entry : fs::directory_iterator(course_folder("chapters") / chapter->name)) {
      INFO(entry.path());
      if (!std::set<fs::path>{".cpp", ".cu", ".cl"}.contains(entry.path().extension())) continue;
      CHECK(std::ranges::count(chapter->exercises, entry.path().stem().string(), &Exercise::name) == 1);
    }
  }
}

TEST_CASE("where only time can tell, check awards at most a quarter of the points") {
  for (const Chapter* chapter : chapters_under_test()) {
    for (const Exercise& exercise : chapter->exercises) {
      INFO(exercise.id());
      CHECK(exercise.max_points() >= (exercise.speed ? 4 : 1) * exercise.check_points());
    }
  }
}

}  // namespace convlab::authoring_test
