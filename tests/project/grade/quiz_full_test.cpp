
#include "system/pattern.hpp"
#include "tests/project/grade/classroom.hpp"
#include "tools/convlab/verbs/grade/sheet.hpp"

namespace convlab::quiz_full_test {

// Each question, with its answer.
std::vector<std::pair<std::string, std::string>> quiz(const Classroom& room, const char* from,
                                                      const char* exercise, const char* seed) {
  const ProcessResult result =
      convlab_command({"quiz", room.at(from), "--out", room.at("out"), "--only", exercise, "--seed", seed});
  INFO(result.output);
  REQUIRE(result.succeeded());
  std::vector<std::pair<std::string, std::string>> questions;
  for (const grading::SheetRow& row : grading::parse_sheet(room.output("key.csv"), ','))
    questions.emplace_back(row.at(3).text, row.at(4).text);
  return {questions.begin() + 1, questions.end()};
}

std::vector<int> numbers_in(const std::string& text, const char* pattern) {
  const Match match = Pattern(pattern).search(text);
  std::vector<int> numbers;
  for (std::size_t i = 1; i < match.groups.size(); ++i) numbers.push_back(std::stoi(match[i]));
  return numbers;
}

TEST_CASE("a C++ file's questions have the answers that its code gives, and are the same for the same seed") {
  if (!has_landlock()) return;
  const Classroom room;
  room.hand_in("<ann>", "conv1d", R"(#include "01_naive/naive.hpp"
// A secret comment.
void convlab::naive::conv1d(View<const float,1> x,View<const float,1> f,View<float,1> y){
  for(int q=0;q<y.extent(0);q++){
    y(q)=0;
    for(int s=0;s<f.extent(0);s++){
      int big=x(0)>0?q+7:q+9;
      (void)big;
      y(q)+=f(s)*x(q+s);
    }
  }
}
)");
  room.hand_in("bob", "conv1d", "not C++");
  const auto questions = quiz(room, "class", "conv1d", "1");
  const std::string page = room.output("quiz.html");
  CHECK(questions.size() >= 3);
  int checked = 0;
  for (const auto& [question, answer] : questions) {
    INFO(question);
    // That depends on the data, which the page does not give.
    CHECK(!contains(question, "give to big"));
    if (const auto at = numbers_in(question, R"(q = (\d+), s = (\d+), with which indices does line 9 use x)");
        !at.empty()) {
      CHECK(answer == fmt::format("x({})", at[0] + at[1]));
      ++checked;
    }
  }
  CHECK(checked == 1);
  CHECK(!contains(page, "secret"));
  CHECK(!contains(page, "bob"));
  REQUIRE_SAYS(page, "&lt;ann&gt;");

  // The marks' folder serves as well as the download.
  REQUIRE(convlab_command({"grade", room.at("class"), "--out", room.at("marks"), "--only", "conv1d"})
              .succeeded());
  CHECK(quiz(room, "marks", "conv1d", "1") == questions);
  CHECK(room.output("quiz.html") == page);
}

TEST_CASE(
    "a kernel's questions ask which elements a thread uses, what a request costs, and what a change does") {
  if (!has_landlock() || !has_program("clang++")) return;
  const Classroom room;
  room.hand_in("ann", "shared_gemm", solution_of("shared_gemm"));
  const auto questions = quiz(room, "class", "shared_gemm", "1");
  REQUIRE(questions.size() >= 4);
  REQUIRE_SAYS(room.output("quiz.html"), "<code>a.ld</code> = 64");
  REQUIRE_SAYS(questions[0].first, "Which elements of");
  REQUIRE_SAYS(questions[1].first, "how many");
  // A warp is two rows of 16 floats, which is 4 sectors, and has no bank conflict.
  CHECK(questions[1].second == (contains(questions[1].first, "sectors") ? "4" : "1"));
  REQUIRE_SAYS(questions.back().first, "What happens if");
}

TEST_CASE("an OpenCL kernel's page gives its macros") {
  if (!has_landlock() || !has_opencl_device()) return;
  const Classroom room;
  room.hand_in("ann", "direct_conv", edited(solution_of("direct_conv"), "= sum;", "= 2 * sum;"));
  CHECK(!quiz(room, "class", "direct_conv", "1").empty());
  REQUIRE_SAYS(room.output("quiz.html"), "-DWEIGHTS_WIDTH=");
}

}  // namespace convlab::quiz_full_test
