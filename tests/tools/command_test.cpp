#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"
#include "system/input_error.hpp"
#include "workbook/terminal.hpp"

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
  const Sandbox sandbox;
  sandbox.solve("output_size");
  const Ending ending = sandbox.run({});
  CHECK(ending.succeeded());
  REQUIRE_SAYS(ending.output, "01_naive/conv1d  todo");
  REQUIRE_SAYS(ending.output, sandbox.file("conv1d").string());
  CHECK(!contains(ending.output, "\x1b"));
}

TEST_CASE("check and list print the promised JSON, and follow edits") {
  const Sandbox sandbox;
  sandbox.solve("conv1d");
  const Ending checked = sandbox.run({"check", "conv1d", "conv2d", "--json"});
  CHECK(checked.exit_code == 1);
  const json verdicts = json::parse(checked.output);
  REQUIRE(verdicts.size() == 2);
  CHECK(verdicts[0]["id"] == "01_naive/conv1d");
  CHECK(verdicts[0]["status"] == "passed");
  CHECK(verdicts[0]["points"] == 2);
  CHECK(verdicts[0]["max_points"] == 2);
  CHECK(verdicts[0]["seconds"].is_number());
  CHECK(verdicts[1]["status"] == "todo");
  REQUIRE_SAYS(verdicts[1]["message"].get<std::string>(), "conv2d.cpp");

  const auto listed = [&] { return json::parse(sandbox.run({"list", "--json"}).output)[1]; };
  CHECK(listed() == json{{"id", "01_naive/conv1d"},
                         {"file", "01_naive/conv1d.cpp"},
                         {"title", "The sliding dot product"},
                         {"points", 2},
                         {"status", "passed"},
                         {"earned", 2}});
  sandbox.write("conv1d", "not C++");
  CHECK(listed()["status"] == "compile-error");
}

TEST_CASE("a seed repeats a verdict") {
  const Sandbox sandbox;
  sandbox.write("conv1d", edited(solution_of("conv1d"), "filter(s)", "filter(S - 1 - s)"));
  const auto verdict = [&](const char* seed) {
    return sandbox.run({"check", "conv1d", "--seed", seed}).output;
  };
  CHECK(verdict("5") == verdict("5"));
  CHECK(edited(verdict("5"), "=5", "=6") != verdict("6"));
}

TEST_CASE("hints come one at a time, and are remembered") {
  const Sandbox sandbox;
  CHECK(!contains(sandbox.run({"hint"}).output, "Hint 2"));
  REQUIRE_SAYS(sandbox.run({"hint"}).output, "Hint 2 of 3 for 01_naive/output_size");
  for (int again = 0; again < 2; ++again) REQUIRE_SAYS(sandbox.run({"hint"}).output, "Hint 3 of 3");
}

TEST_CASE("bad usage exits with 2") {
  const Sandbox sandbox;
  const std::vector<std::vector<std::string>> misuses{{"frobnicate"},
                                                      {"check", "nonesuch"},
                                                      {"check", "--seed", "-1"},
                                                      {"hint", "01_naive"},
                                                      {"bench", "output_size"},
                                                      {"bench", "conv_simd", "--threads", "0"},
                                                      {"run"}};
  for (const auto& arguments : misuses) CHECK(sandbox.run(arguments).exit_code == 2);
  REQUIRE_SAYS(convlab_command({"list", "--work", sandbox.outside("nowhere")}).output, "convlab init");
}

TEST_CASE("bench will not time code that fails") {
  const Ending ending = Sandbox().run({"bench", "conv_layer"});
  CHECK(ending.exit_code == 1);
  REQUIRE_SAYS(ending.output, "must pass before it is timed");
}

TEST_CASE("debug stops in the student's function, on the failing case") {
  SKIP_UNLESS(run({.arguments = {"gdb", "--version"}}, {}).succeeded());
  const Sandbox sandbox;
  sandbox.write("conv1d", edited(solution_of("conv1d"), "s < S", "s <= S"));
  const std::string output = sandbox.run({"debug", "conv1d"}).output;
  REQUIRE_SAYS(output, "Breakpoint 1, convlab::naive::conv1d (input=");
  REQUIRE_SAYS(output, "const int S = filter.extent(0);");
}

TEST_CASE("doctor finds the built course healthy") {
  const Ending ending = Sandbox().run({"doctor"});
  REQUIRE_SAYS(ending.output, "✓ sanitizers");
  CHECK(ending.succeeded());
}

TEST_CASE("a line of progress is cut to the terminal by its columns, and not by its bytes") {
  CHECK(Style{.width = 6}.cut("ab███") == "ab███");
  CHECK(Style{.width = 5}.cut("ab███") == "ab██");
}

}  // namespace convlab::command_test
