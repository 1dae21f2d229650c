#include <fmt/format.h>

#include "curriculum/installation.hpp"
#include "io/json.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::run_analyze_test {

std::string example(const std::string& extension = ".txt") {
  return read_file(course_folder("chapters") / ("06_graph/example" + extension));
}

// A work folder with chapter 6 solved, and the example's config beside it.
class Desk : public Fixture {
 public:
  explicit Desk(int solved = 8) {
    for (const Exercise* exercise : the_course().select("06_graph")) {
      if (solved-- > 0) solve(exercise->id());
    }
    write_file(config(), example(".config"));
  }

  fs::path config() const { return outside("a.config"); }

  ProcessResult analyze(const std::string& text, std::vector<std::string> options) const {
    write_file(outside("a.txt"), text);
    options.insert(options.begin(), {"run", "analyze", outside("a.txt")});
    return run(options);
  }

  // The notes on standard error come first.
  nlohmann::json json_of(const std::string& text, std::vector<std::string> options) const {
    options.emplace_back("--json");
    const std::string output = analyze(text, options).output;
    INFO(output);
    REQUIRE(contains(output, "{"));
    return parse_json(output.substr(output.find('{')));
  }
};

// Solving and checking the chapter is most of the time, so the tests share one.
const Desk& solved_desk() {
  static const Desk desk;
  return desk;
}

TEST_CASE("the example is analysed, optimised, verified and drawn") {
  const Desk& desk = solved_desk();
  const auto json =
      desk.json_of(example(), {"--config", desk.config(), "--optimize", "--output", desk.outside("b.txt"),
                               "--cuts", desk.outside("c.svg"), "--lifetimes", desk.outside("l.svg")});
  CHECK(json["variables"] == 8);
  CHECK(json["errors"] == 0);
  CHECK(json["peak_bytes"] == 488);
  CHECK(json["variable_names"][1] == "m1(1:3,:)");
  CHECK(json["optimized"]["peak_bytes"] == 192);
  CHECK(json["optimized"]["arena_bytes"] == 192);
  CHECK(json["optimized"]["verified"] == true);
  REQUIRE_SAYS(read_file(desk.outside("c.svg")), "v1 = m1(1:3,:)");
  REQUIRE_SAYS(read_file(desk.outside("l.svg")), "in an arena of 192");

  // With no config, its components still must not be blamed for overwriting, or for working in place.
  const std::string optimised = read_file(desk.outside("b.txt"));
  REQUIRE_SAYS(optimised, "relu.Propagate(NULL, m3, &m3)");
  const ProcessResult again = desk.analyze(optimised, {"--optimize"});
  CHECK(again.exit_code == 0);
  for (const char* part : {"0 errors", "Verified", "With no --config, the safe behaviour is assumed",
                           "where the text shows affine, relu"})
    REQUIRE_SAYS(again.output, part);
  CHECK(desk.json_of(example(), {"--optimize"})["optimized"]["peak_bytes"] == 256);
}

TEST_CASE("each fault is reported at its line, and stops the optimiser") {
  const Desk& desk = solved_desk();
  for (const auto& [from, to, says] : std::vector<std::array<std::string, 3>>{
           {"c2: m2.set(0)", "", "a.txt:11: error: c9 reads m2(:,0:1), which nothing has written"},
           {"c12:", "c99: m3 = []\nc12:", "a.txt:15: error: c12 uses m3 after c99 has freed it"},
           {"c3: m3 = undefined(4,8)", "", "c4 uses m3, which is never allocated"},
           {"c16: m2 = []", "c16: m2 = undefined(4,4)", "c16 allocates m2 again, after c1"},
           {"c12:", "c99: CompressMatrix(m3, 0, uint8, true)\nc12:", "c12 uses m3 while it is compressed"},
           {"m2, &m3", "m2, &m2", "affine cannot work in place"},
           {"+= m1(1:4, 0:1)", "+= m2(0:3, 1:2)", "it writes m2(0:3, 2:3) while it reads m2(0:3, 1:2)"}}) {
    const ProcessResult result =
        desk.analyze(edited(example(), from, to), {"--config", desk.config(), "--optimize"});
    CHECK(result.exit_code == 1);
    REQUIRE_SAYS(result.output, says);
    REQUIRE_SAYS(result.output, "so it is not optimised");
  }
}

TEST_CASE("bad input is refused, and nothing is overwritten") {
  const Desk& desk = solved_desk();
  const auto refusal = [&](const std::string& text, const std::vector<std::string>& options) {
    const ProcessResult result = desk.analyze(text, options);
    CHECK(result.exit_code == 2);
    CHECK(read_file(desk.outside("a.txt")) == text);
    return result.output;
  };
  REQUIRE_SAYS(refusal(edited(example(), "m1(1:4", "m1(2:5"), {}), "a.txt:12: rows 2:5 are outside m1");
  REQUIRE_SAYS(refusal(example(), {"--optimize", "--output", desk.outside("a.txt")}), "would be overwritten");
  REQUIRE_SAYS(refusal(example(), {"--cuts", desk.outside("c.png")}), "must end in .svg");
  REQUIRE_SAYS(refusal(example(), {"--cuts", desk.outside("c.svg"), "--matrix", "m6"}), "takes m1 to m5");
  REQUIRE_SAYS(refusal("matrix m1(1, 1)\nc0: [label for goto statement]\nc1: goto c0", {"--optimize"}),
               "has a loop");
  std::string diagonal = "matrix m1(9000, 9000)\n";
  for (int i = 0; i < 3000; ++i) diagonal += fmt::format("c{0}: m1({0}:{0}, {0}:{0}).set(1)\n", i);
  REQUIRE_SAYS(refusal(diagonal, {}), "cut into too many pieces");
}

TEST_CASE("huge matrices are optimised, and said not to be verified") {
  const auto json = solved_desk().json_of(
      "matrix m1(200000, 200000), m2(200000, 200000)\nc0: m1 = user input\nc1: m2 = "
      "undefined(200000,200000)\n"
      "c2: m2 = m1\nc3: output m2 to user",
      {"--optimize"});
  CHECK(json["peak_bytes"] == 320'000'000'000);
  CHECK(json["optimized"]["arena_bytes"] == 160'000'000'000);
  CHECK(json["optimized"]["verified"] == false);
}

TEST_CASE("analysing needs four exercises, and optimising all eight") {
  const Desk desk(4);
  CHECK(desk.analyze(example(), {}).exit_code == 0);
  const ProcessResult result = desk.analyze(example(), {"--optimize"});
  CHECK(result.exit_code == 1);
  REQUIRE_SAYS(result.output, "must pass first: remove_zeroing (todo), lifetimes (todo)");
}

TEST_CASE("--output replaces no file but a computation") {
  const Desk desk;
  const ProcessResult result = desk.analyze(example(), {"--optimize", "--output", desk.file("conv2d")});
  CHECK(result.exit_code == 2);
  REQUIRE_SAYS(result.output, "would overwrite");
  REQUIRE_SAYS(read_file(desk.file("conv2d")), "todo();");
}

}  // namespace convlab::run_analyze_test
