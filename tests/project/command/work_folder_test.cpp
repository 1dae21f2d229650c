#include "work_folder/work_folder.hpp"

#include <future>
#include <map>
#include <sstream>

#include "curriculum/installation.hpp"
#include "io/json.hpp"
#include "tests/project/support/fixture.hpp"
#include "work_folder/progress.hpp"

namespace convlab::work_folder_test {

std::string skeleton_of(const std::string& exercise) {
  return read_file(the_course().select_one(exercise).skeleton());
}

// Makes it look as if an earlier release had handed out another skeleton.
void hand_out_older(const Fixture& fixture, const std::string& exercise) {
  write_file(fixture.work() / ".convlab/skeletons" / the_course().select_one(exercise).file(), "// older\n");
}

TEST_CASE("update corrects untouched skeletons, restores missing ones, and never touches an edit") {
  const Fixture fixture;
  hand_out_older(fixture, "conv1d");
  hand_out_older(fixture, "conv2d");
  fixture.write("conv1d", "// older\r\n");
  fixture.write("conv2d", "// mine\n");
  fixture.write("conv3d", "// mine too\n");
  fs::remove(fixture.file("rows"));
  write_file(fixture.work() / "compile_flags.txt", "-DMINE\n");

  REQUIRE_SAYS(fixture.run({"update"}).output, "conv2d.cpp.new-1");
  CHECK(read_file(fixture.file("conv1d")) == skeleton_of("conv1d"));
  CHECK(read_file(fixture.file("conv2d")) == "// mine\n");
  CHECK(read_file(fixture.file("conv2d") += ".new-1") == skeleton_of("conv2d"));
  CHECK(read_file(fixture.file("conv3d")) == "// mine too\n");
  CHECK(read_file(fixture.file("rows")) == skeleton_of("rows"));
  CHECK(read_file(fixture.work() / "compile_flags.txt") == "-DMINE\n");
  REQUIRE_SAYS(fixture.run({"update"}).output, "up to date");
}

TEST_CASE("init keeps files that are already there") {
  const Fixture fixture;
  fs::remove_all(fixture.work() / ".convlab");
  fixture.write("conv2d", "// mine\n");
  CHECK(convlab_command({"init", fixture.work()}).succeeded());
  CHECK(read_file(fixture.file("conv2d")) == "// mine\n");
}

TEST_CASE("reset keeps every version that it replaces") {
  const Fixture fixture;
  for (const std::string version : {"1", "2"}) {
    fixture.write("conv2d", "// version " + version);
    REQUIRE_SAYS(fixture.run({"reset", "conv2d"}).output, "conv2d.cpp.backup-" + version);
    CHECK(read_file(fixture.file("conv2d")) == skeleton_of("conv2d"));
  }
  CHECK(read_file(fixture.file("conv2d") += ".backup-1") == "// version 1");
  CHECK(read_file(fixture.file("conv2d") += ".backup-2") == "// version 2");
  CHECK(!contains(fixture.run({"reset", "conv2d"}).output, "backup"));
}

TEST_CASE("the course's own folders cannot be reset, and checking writes nothing in them") {
  const std::string solutions = course_folder("solutions");
  const ProcessResult result = convlab_command({"reset", "conv2d", "--work", solutions});
  CHECK(result.exit_code == 2);
  REQUIRE_SAYS(result.output, "part of the course");
  CHECK(convlab_command({"check", "conv1d", "--work", solutions}).succeeded());
  CHECK(!fs::exists(course_folder("solutions") / ".convlab"));
}

TEST_CASE("a path into another work folder is refused, and not taken for the same file here") {
  const Fixture fixture;
  const Fixture other;
  fixture.solve("conv1d");
  REQUIRE_SAYS(fixture.run({"reset", other.file("conv1d")}).output, "name its own with --work");
  CHECK(fixture.run({"check", fixture.file("conv1d")}).succeeded());
}

TEST_CASE("commands that run at once keep each other's progress") {
  const Fixture fixture;
  std::vector<std::future<ProcessResult>> runs;
  for (const Exercise* exercise : the_course().exercises()) {
    runs.push_back(std::async(std::launch::async, [&, exercise] {
      return fixture.run({"hint", exercise->id()});
    }));
  }
  runs.clear();
  const Progress progress(WorkFolder(fixture.work()).progress_file());
  for (const Exercise* exercise : the_course().exercises())
    CHECK(progress.record(exercise->id()).hints_shown == 1);
}

TEST_CASE("the solution goes beside the student's file, and never over an edit") {
  const Fixture fixture;
  const fs::path copy = fixture.work() / "01_naive/conv2d.solution.cpp";
  REQUIRE_SAYS(fixture.run({"solution", "conv2d"}).output, "conv2d.solution.cpp");
  CHECK(read_file(copy) == solution_of("conv2d"));
  write_file(copy, "// my notes\n");
  CHECK(fixture.run({"solution", "conv2d"}).succeeded());
  CHECK(read_file(copy) == "// my notes\n");
}

TEST_CASE("the plain solution comes first, and the others are offered and can be had by name") {
  const Fixture fixture;
  const fs::path folder = course_folder("solutions") / "06_graph";
  REQUIRE_SAYS(fixture.run({"solution", "memory_plan"}).output, "convlab solution memory_plan --way tuned");
  CHECK(read_file(fixture.work() / "06_graph/memory_plan.solution.cpp") ==
        read_file(folder / "alternatives/memory_plan.plain.cpp"));
  CHECK(fixture.run({"solution", "memory_plan", "--way", "tuned"}).succeeded());
  CHECK(read_file(fixture.work() / "06_graph/memory_plan.solution.tuned.cpp") == solution_of("memory_plan"));
  REQUIRE_SAYS(fixture.run({"solution", "conv_simd", "--way", "../x"}).output, ", 1_");
  REQUIRE_SAYS(fixture.run({"ladder", "conv2d"}).output,
               "These have one: conv_simd, blocked_gemm, cpu_winograd");
}

TEST_CASE("a route chooses the next exercise and what is listed, and leaves the rest within reach") {
  const Fixture fixture;
  for (const char* name : {"output_size", "conv1d", "conv2d"}) fixture.solve(name);
  REQUIRE_SAYS(fixture.run({"route", "cpu"}).output, "Week 4: cpu_winograd");
  REQUIRE_SAYS(fixture.run({"hint"}).output, "01_naive/conv_layer");
  CHECK(!contains(fixture.run({"list"}).output, "conv3d"));
  REQUIRE_SAYS(fixture.run({"list", "--json"}).output, "conv3d");
  REQUIRE_SAYS(fixture.run({"hint", "conv3d"}).output, "01_naive/conv3d");
  CHECK(fixture.run({"route", "tpu"}).exit_code == 2);
  REQUIRE_SAYS(fixture.run({"route"}).output, "the route 'cpu'");
  fixture.run({"route", "none"});
  REQUIRE_SAYS(fixture.run({"hint"}).output, "01_naive/conv3d");
}

TEST_CASE("progress in format 1 opens whole") {
  const ScratchFolder scratch;
  write_file(scratch.path() / "progress.json", R"({"format": 1, "exercises": {"01_naive/conv_simd": {
      "hints_shown": 2, "check_fingerprint": "ab", "status": "over-budget", "points": 3,
      "speed_fingerprint": "cd", "speed_points": 6}}})");
  const Progress progress(scratch.path() / "progress.json");
  progress.change("01_naive/conv1d", [](Record& record) { record.hints_shown = 1; });
  const Record record = progress.record("01_naive/conv_simd");
  CHECK(record.hints_shown == 2);
  CHECK(record.check_fingerprint == "ab");
  CHECK(record.status == Status::over_budget);
  CHECK(record.points == 3);
  CHECK(record.speed_fingerprint == "cd");
  CHECK(record.speed_points == 6);
}

TEST_CASE("damaged progress is set aside, and newer progress is left alone") {
  const Fixture fixture;
  const fs::path file = fixture.work() / ".convlab/progress.json";
  write_file(file, "<<<<<<< HEAD\n");
  CHECK(fixture.run({"list"}).succeeded());
  CHECK(read_file(file.string() + ".damaged") == "<<<<<<< HEAD\n");

  write_file(file, R"({"format": 99})");
  REQUIRE_SAYS(fixture.run({"list"}).output, "newer convlab");
  CHECK(read_file(file) == R"({"format": 99})");
}

TEST_CASE("the flags left for clangd find the headers") {
  const Fixture fixture;
  Command command{.arguments = split(read_file(fixture.work() / "compile_flags.txt"))};
  command.arguments.insert(command.arguments.begin(), {compiler(), "-fsyntax-only", fixture.file("rows")});
  CHECK(run(command, {.cpu_seconds = 60, .wall_seconds = 120}).succeeded());
}

TEST_CASE("the settings left for clangd read a kernel without an error") {
  const Fixture fixture;
  const std::string settings = read_file(fixture.work() / ".clangd");
  const std::map<std::string, std::size_t> starts{{"halo", settings.find('{')},
                                                  {"local_tile", settings.find("\n---\n") + 5}};
  for (const auto& [exercise, start] : starts) {
    nlohmann::json document;
    std::istringstream(settings.substr(start)) >> document;
    Command command{.arguments = document["CompileFlags"]["Add"]};
    command.arguments.insert(command.arguments.begin(), {"clang", "-fsyntax-only"});
    command.arguments.insert(command.arguments.end(),
                             {"-I" + course_folder("chapters").string(),
                              "-I" + course_folder("common").string(), fixture.file(exercise)});
    const ProcessResult result = run(command, {.cpu_seconds = 60, .wall_seconds = 120});
    INFO(result.output);
    CHECK(result.succeeded());
  }
}

}  // namespace convlab::work_folder_test
