#include "tools/convlab/verbs/grade/gradebook.hpp"

#include "system/input_error.hpp"
#include "tests/project/grade/classroom.hpp"

namespace convlab::gradebook_test {

using namespace grading;

// Out of 6.
const Assignment& assignment() {
  static const Assignment made = read_assignment(the_course(), {}, {"conv1d", "conv2d"});
  return made;
}

struct Filled {
  std::string sheet;
  std::string needs;
};

Filled filled_in(const std::string& sheet, const std::vector<ClassRow>& rows, const std::string& column = "",
                 const std::string& title = "") {
  const Classroom room;
  ClassSummary summary{.assignment = assignment(), .rows = rows};
  const std::string filled = Gradebook(room.put("sheet.csv", sheet), column, title).filled(summary);
  return {filled, attention_csv(summary)};
}

template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "not refused";
}

// Each of A, B and C stands for a field to fill.
std::string with_fields(const std::string& sheet, const char* a, const char* b, const char* c) {
  return replaced(replaced(replaced(sheet, "{A}", a), "{B}", b), "{C}", c);
}

const std::string canvas =
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Homework 1 (12),Current Score\n"
    "    Points Possible,,,,,5.00,6.00,(read only)\n"
    "\"Doe, Jane\",101,007,jdoe,\"A \"\"1\"\"\",4.00,{A},80\n"
    "\"Doe, Jane\",102,008,jdoe2,\"two\nlines\",3.00,{B},60\n"
    "\"Roe, Rick\",103,009,rroe,B,,{C},\n"
    "Absent,104,010,abs,B,1,,20\n";

const std::vector<ClassRow> canvas_rows{{{"doejane_101", "101"}, 6},
                                        {{"doejane_102", "102"}, 2.5},
                                        {{"roerick_103", "103"}},
                                        {{"guest_999", "999"}, 1}};

TEST_CASE("a Canvas sheet is filled by id, and is otherwise unchanged, however it was saved") {
  const std::vector<std::function<std::string(const std::string&)>> ways{
      [](const std::string& text) { return text; },
      [](const std::string& text) { return "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"); },
      [](const std::string& text) { return "sep=;\n" + replaced(text, ",", ";"); },
      [](const std::string& text) { return replaced(text, ",", "\t"); },
      [](const std::string& text) {
        return "Marks for May\n\n" + replaced(text, "80\n", "80\n,,,,,,,\n\n") + ",,,,,,,";
      },
      [](const std::string& text) { return replaced(text, "Rick", "Ren\xE9"); }};
  for (const auto& saved : ways) {
    const Filled filled =
        filled_in(saved(with_fields(canvas, "", "\"1.00\"", "EX")), canvas_rows, "homework");
    CHECK(filled.sheet == saved(with_fields(canvas, "6", "2.5", "EX")));
    REQUIRE_SAYS(filled.needs, "guest_999,missing,The gradebook has no row");
    REQUIRE_SAYS(filled.needs, "Absent,missing");
  }
}

TEST_CASE("a sheet with decimal commas gets them") {
  const std::string sheet =
      "Student;ID;Section;Quiz (1);HW (2)\nPoints Possible;;;5,00;6,00\nA;102;x;1,50;{B}\n";
  CHECK(filled_in(with_fields(sheet, "", "", ""), canvas_rows, "HW").sheet ==
        with_fields(sheet, "", "2,5", ""));
}

TEST_CASE("the column is never guessed") {
  const std::string blank = with_fields(canvas, "", "", "");
  REQUIRE_SAYS(refusal_of([&] { filled_in(blank, {}); }), "'Quiz (11)', 'Homework 1 (12)'");
  REQUIRE_SAYS(refusal_of([&] { filled_in(blank, {}, "exam"); }), "--column");
  CHECK(filled_in(blank, canvas_rows, "", "Homework 1").sheet == with_fields(canvas, "6", "2.5", ""));
  CHECK(filled_in("Student,ID,Section,HW (1)\nA,101\n", canvas_rows).sheet ==
        "Student,ID,Section,HW (1)\nA,101,,6\n");
  REQUIRE_SAYS(refusal_of([] { filled_in("name,mark\nAnn,3\n", {}); }), "neither a Canvas gradebook");
  REQUIRE_SAYS(refusal_of([] { filled_in(std::string("\xFF\xFES\0t\0", 6), {}); }), "UTF-16");
}

TEST_CASE("a folder that is named for an id or a login finds its row") {
  const std::string blank = with_fields(canvas, "", "", "");
  CHECK(filled_in(blank, {{{"JDoe"}, 1}, {{"102"}, 2}, {{"009"}, 3}}, "12").sheet ==
        with_fields(canvas, "1", "2", "3"));
  const Filled twice = filled_in(blank, {{{"jdoe"}, 1}, {{"101"}, 2}}, "12");
  CHECK(twice.sheet == blank);
  REQUIRE_SAYS(twice.needs, "Several submissions");
}

TEST_CASE("a Moodle worksheet is filled in any language, to its own maximum") {
  const std::vector<ClassRow> rows{{{"Jane Doe_7", "7"}, 6}, {{"Rick_8", "8"}, 2}, {{"ann"}, 3}};
  const std::string english =
      "\xEF\xBB\xBFIdentifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\"Last modified "
      "(grade)\"\n"
      "\"Participant 7\",\"Jane Doe\",j@example.org,Submitted,{A},100.00,-\n"
      "\"Participant 8\",Rick,r@example.org,Submitted - 2 hours late,{B},100.00,-\n"
      "\"Participant 78\",Ann,ann@example.org,Submitted,{C},100.00,-\n";
  CHECK(filled_in(with_fields(english, "", "", ""), rows).sheet ==
        with_fields(english, "100", "33.33", "50"));
  REQUIRE_SAYS(filled_in(english, rows).needs, "Rick_8,late,Submitted - 2 hours late");
  const std::string german =
      "ID,Name,Status,Gruppe,Bewertung,Bestwertung,\"Zuletzt geändert (Bewertung)\"\n"
      "Teilnehmer/in7,\"Jane Doe\",Abgegeben,1,{A},\"10,00\",-\n"
      "Teilnehmer/in8,Rick,Abgegeben,1,{B},\"10,00\",-\n";
  CHECK(filled_in(with_fields(german, "", "", ""), rows).sheet == with_fields(german, "10", "\"3,33\"", ""));
}

TEST_CASE("a cell that a spreadsheet would run stays text") {
  CHECK(sheet_line({"=1+1", "+x", "-x", "@x", "a,\"b\"", "a;=b", "2.5"}) ==
        "'=1+1,'+x,'-x,'@x,\"a,\"\"b\"\"\",\"a;=b\",2.5\n");
}

Assignment assignment_in(const std::string& text) {
  const Classroom room;
  return read_assignment(the_course(), room.put("a.toml", text), {});
}

TEST_CASE("an assignment sets the exercises, weights, limits and speed, and reads back from its own text") {
  const std::string text =
      "exercises = [\"conv_simd\", \"conv1d\"]\nseed = 9\n{}[weights]\nconv1d = 3\n01_naive = 0.5\n"
      "[limits]\ncpu_seconds = 7\nmemory_mib = { conv1d = 99 }\n";
  const Assignment untimed = assignment_in("\xEF\xBB\xBF" + replaced(replaced(text, "{}", ""), "\n", "\r\n"));
  CHECK(untimed.worth() == 3 * 2 + 0.5 * 3);
  const Assignment timed = assignment_in(assignment_in(replaced(text, "{}", "speed = true\n")).text());
  CHECK(timed.worth() == 3 * 2 + 0.5 * 12);
  CHECK(timed.seed == 9);
  CHECK(timed.tasks.at(0).exercise.memory_mib == 99);
  CHECK(timed.tasks.at(1).exercise.memory_mib == 256);
  CHECK(timed.tasks.at(1).exercise.cpu_seconds == 7);
}

TEST_CASE("a bad assignment is refused with its line") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"title = 'x'\nexercise = ['conv1d']", "a.toml:2: 'exercise' is not one of"},
      {"exercises = ['conv9d']", "a.toml:1: no exercise or chapter is called 'conv9d'"},
      {"", "a.toml is empty"},
      {"exercises = []", "the list is empty"},
      {"speed = 'yes'", "true or false"},
      {"seed = -1", "a whole number"},
      {"format = 2", "reads format 1"},
      {"[weights]\nconv1d = -1", "a.toml:2: expected 0 to 1000"},
      {"[weights]\nconv1d = nan", "expected 0 to 1000"},
      {"[weights]\nconv1d = 1\nseed = 4", "a.toml:3"},
      {"exercises = ['f23']\n[weights]\nconv1d = 1", "not among the assignment's exercises"},
      {"title = “x”", "a.toml:1"}};
  for (const auto& each : cases) REQUIRE_SAYS(refusal_of([&] { assignment_in(each.first); }), each.second);
}

}  // namespace convlab::gradebook_test
