
#include "io/json.hpp"
#include "system/input_error.hpp"
#include "tests/project/support/fixture.hpp"
#include "tools/convlab/terminal/terminal.hpp"

namespace convlab::command_test {

using nlohmann::json;

TEST_CASE("a selector is an id, a name, a path or a chapter") {
  for (const char* selector : {"01_naive/conv2d", "conv2d", "conv2d.cpp", "work/01_naive/conv2d.cpp"}) {
    CHECK(the_course().select_one(selector).id() == "01_naive/conv2d");
  }
  for (const char* selector : {"02_winograd", "winograd", "02", "2", "work/02_winograd/"}) {
    CHECK(the_course().select(selector).size() == 7);
  }
  for (const char* selector : {"", "conv", "02_winograd/conv2d", "/"})
    CHECK_THROWS_AS(the_course().select(selector), InputError);
}

TEST_CASE("with no terminal, the command prints the current verdict in plain text and succeeds") {
  const Fixture fixture;
  fixture.solve("output_size");
  const ProcessResult result = fixture.run({});
  CHECK(result.succeeded());
  REQUIRE_SAYS(result.output, "01_naive/conv1d  todo");
  REQUIRE_SAYS(result.output, fixture.file("conv1d").string());
  CHECK(!contains(result.output, "\x1b"));
}

TEST_CASE("check and list print the promised JSON, and follow edits") {
  const Fixture fixture;
  fixture.solve("conv1d");
  const ProcessResult checked = fixture.run({"check", "conv1d", "conv2d", "--json"});
  CHECK(checked.exit_code == 1);
  const json verdicts = parse_json(checked.output);
  REQUIRE(verdicts.size() == 2);
  CHECK(verdicts[0]["id"] == "01_naive/conv1d");
  CHECK(verdicts[0]["status"] == "passed");
  CHECK(verdicts[0]["points"] == 2);
  CHECK(verdicts[0]["max_points"] == 2);
  CHECK(verdicts[0]["seconds"].is_number());
  CHECK(verdicts[1]["status"] == "todo");
  REQUIRE_SAYS(verdicts[1]["message"].get<std::string>(), "conv2d.cpp");

  const auto listed = [&] { return parse_json(fixture.run({"list", "--json"}).output)[1]; };
  CHECK(listed() == json{{"id", "01_naive/conv1d"},
                         {"file", "01_naive/conv1d.cpp"},
                         {"title", "The sliding dot product"},
                         {"points", 2},
                         {"status", "passed"},
                         {"earned", 2}});
  fixture.write("conv1d", "not C++");
  CHECK(listed()["status"] == "compile-error");
}

TEST_CASE("a seed repeats a verdict") {
  const Fixture fixture;
  fixture.write("conv1d", edited(solution_of("conv1d"), "filter(s)", "filter(S - 1 - s)"));
  const auto verdict = [&](const char* seed) {
    return fixture.run({"check", "conv1d", "--seed", seed}).output;
  };
  CHECK(verdict("5") == verdict("5"));
  CHECK(edited(verdict("5"), "=5", "=6") != verdict("6"));
}

TEST_CASE("hints come one at a time, and are remembered") {
  const Fixture fixture;
  CHECK(!contains(fixture.run({"hint"}).output, "Hint 2"));
  REQUIRE_SAYS(fixture.run({"hint"}).output, "Hint 2 of 3 for 01_naive/output_size");
  for (int again = 0; again < 2; ++again) REQUIRE_SAYS(fixture.run({"hint"}).output, "Hint 3 of 3");
}

TEST_CASE("bad usage exits with 2") {
  const Fixture fixture;
  const std::vector<std::vector<std::string>> misuses{{"frobnicate"},
                                                      {"check", "nonesuch"},
                                                      {"check", "--seed", "-1"},
                                                      {"hint", "01_naive"},
                                                      {"bench", "output_size"},
                                                      {"bench", "conv_simd", "--threads", "0"},
                                                      {"run"}};
  for (const auto& arguments : misuses) CHECK(fixture.run(arguments).exit_code == 2);
  REQUIRE_SAYS(convlab_command({"list", "--work", fixture.outside("nowhere")}).output, "convlab init");
}

TEST_CASE("bench will not time code that fails") {
  const ProcessResult result = Fixture().run({"bench", "conv_layer"});
  CHECK(result.exit_code == 1);
  REQUIRE_SAYS(result.output, "must pass before it is timed");
}

TEST_CASE("debug stops in the student's function, on the failing case") {
  if (!has_program("gdb")) return;
  const Fixture fixture;
  fixture.write("conv1d", edited(solution_of("conv1d"), "s < S", "s <= S"));
  const std::string output = fixture.run({"debug", "conv1d"}).output;
  REQUIRE_SAYS(output, "Breakpoint 1, convlab::naive::conv1d (input=");
  REQUIRE_SAYS(output, "const int S = filter.extent(0);");
}

TEST_CASE("doctor finds the built course healthy") {
  const ProcessResult result = Fixture().run({"doctor"});
  REQUIRE_SAYS(result.output, "✓ sanitizers");
  CHECK(result.succeeded());
}

TEST_CASE("a line of progress is cut to the terminal by its columns, and not by its bytes") {
  CHECK(Style{.width = 6}.cut("ab███") == "ab███");
  CHECK(Style{.width = 5}.cut("ab███") == "ab██");
}

}  // namespace convlab::command_test
