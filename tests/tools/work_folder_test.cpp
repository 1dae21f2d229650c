#include "course/work_folder.hpp"

#include <future>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "course/installation.hpp"
#include "course/progress.hpp"
#include "support/sandbox.hpp"

namespace convlab::work_folder_test {

std::string skeleton_of(const std::string& exercise) {
  return read_file(the_course().select_one(exercise).skeleton());
}

// Makes it look as if an earlier release had handed out another skeleton.
void hand_out_older(const Sandbox& sandbox, const std::string& exercise) {
  write_file(sandbox.work() / ".convlab/skeletons" / the_course().select_one(exercise).file(), "// older\n");
}

TEST_CASE("update corrects untouched skeletons, restores missing ones, and never touches an edit") {
  const Sandbox sandbox;
  hand_out_older(sandbox, "conv1d");
  hand_out_older(sandbox, "conv2d");
  sandbox.write("conv1d", "// older\r\n");
  sandbox.write("conv2d", "// mine\n");
  sandbox.write("conv3d", "// mine too\n");
  fs::remove(sandbox.file("rows"));
  write_file(sandbox.work() / "compile_flags.txt", "-DMINE\n");

  REQUIRE_SAYS(sandbox.run({"update"}).output, "conv2d.cpp.new-1");
  CHECK(read_file(sandbox.file("conv1d")) == skeleton_of("conv1d"));
  CHECK(read_file(sandbox.file("conv2d")) == "// mine\n");
  CHECK(read_file(sandbox.file("conv2d") += ".new-1") == skeleton_of("conv2d"));
  CHECK(read_file(sandbox.file("conv3d")) == "// mine too\n");
  CHECK(read_file(sandbox.file("rows")) == skeleton_of("rows"));
  CHECK(read_file(sandbox.work() / "compile_flags.txt") == "-DMINE\n");
  REQUIRE_SAYS(sandbox.run({"update"}).output, "up to date");
}

TEST_CASE("init keeps files that are already there") {
  const Sandbox sandbox;
  fs::remove_all(sandbox.work() / ".convlab");
  sandbox.write("conv2d", "// mine\n");
  CHECK(convlab_command({"init", sandbox.work()}).succeeded());
  CHECK(read_file(sandbox.file("conv2d")) == "// mine\n");
}

TEST_CASE("reset keeps every version that it replaces") {
  const Sandbox sandbox;
  for (const std::string version : {"1", "2"}) {
    sandbox.write("conv2d", "// version " + version);
    REQUIRE_SAYS(sandbox.run({"reset", "conv2d"}).output, "conv2d.cpp.backup-" + version);
    CHECK(read_file(sandbox.file("conv2d")) == skeleton_of("conv2d"));
  }
  CHECK(read_file(sandbox.file("conv2d") += ".backup-1") == "// version 1");
  CHECK(read_file(sandbox.file("conv2d") += ".backup-2") == "// version 2");
  CHECK(!contains(sandbox.run({"reset", "conv2d"}).output, "backup"));
}

TEST_CASE("the course's own folders cannot be reset, and checking writes nothing in them") {
  const std::string solutions = course_folder("solutions");
  const Ending ending = convlab_command({"reset", "conv2d", "--work", solutions});
  CHECK(ending.exit_code == 2);
  REQUIRE_SAYS(ending.output, "part of the course");
  CHECK(convlab_command({"check", "conv1d", "--work", solutions}).succeeded());
  CHECK(!fs::exists(course_folder("solutions") / ".convlab"));
}

TEST_CASE("a path into another work folder is refused, and not taken for the same file here") {
  const Sandbox sandbox;
  const Sandbox other;
  sandbox.solve("conv1d");
  REQUIRE_SAYS(sandbox.run({"reset", other.file("conv1d")}).output, "name its own with --work");
  CHECK(sandbox.run({"check", sandbox.file("conv1d")}).succeeded());
}

TEST_CASE("commands that run at once keep each other's progress") {
  const Sandbox sandbox;
  std::vector<std::future<Ending>> runs;
  for (const Exercise* exercise : the_course().exercises()) {
    runs.push_back(std::async(std::launch::async, [&, exercise] {
      return sandbox.run({"hint", exercise->id()});
    }));
  }
  runs.clear();
  const Progress progress(WorkFolder(sandbox.work()).progress_file());
  for (const Exercise* exercise : the_course().exercises())
    CHECK(progress.record(exercise->id()).hints_shown == 1);
}

TEST_CASE("the solution goes beside the student's file, and never over an edit") {
  const Sandbox sandbox;
  const fs::path copy = sandbox.work() / "01_naive/conv2d.solution.cpp";
  REQUIRE_SAYS(sandbox.run({"solution", "conv2d"}).output, "conv2d.solution.cpp");
  CHECK(read_file(copy) == solution_of("conv2d"));
  write_file(copy, "// my notes\n");
  CHECK(sandbox.run({"solution", "conv2d"}).succeeded());
  CHECK(read_file(copy) == "// my notes\n");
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
  const Sandbox sandbox;
  const fs::path file = sandbox.work() / ".convlab/progress.json";
  write_file(file, "<<<<<<< HEAD\n");
  CHECK(sandbox.run({"list"}).succeeded());
  CHECK(read_file(file.string() + ".damaged") == "<<<<<<< HEAD\n");

  write_file(file, R"({"format": 99})");
  REQUIRE_SAYS(sandbox.run({"list"}).output, "newer convlab");
  CHECK(read_file(file) == R"({"format": 99})");
}

TEST_CASE("the flags left for clangd find the headers") {
  const Sandbox sandbox;
  Command command{.arguments = split(read_file(sandbox.work() / "compile_flags.txt"))};
  command.arguments.insert(command.arguments.begin(), {compiler(), "-fsyntax-only", sandbox.file("rows")});
  CHECK(run(command, {.cpu_seconds = 60, .wall_seconds = 120}).succeeded());
}

TEST_CASE("the settings left for clangd read a kernel without an error") {
  const Sandbox sandbox;
  const std::string settings = read_file(sandbox.work() / ".clangd");
  const std::map<std::string, std::size_t> starts{{"halo", settings.find('{')},
                                                  {"local_tile", settings.find("\n---\n") + 5}};
  for (const auto& [exercise, start] : starts) {
    nlohmann::json document;
    std::istringstream(settings.substr(start)) >> document;
    Command command{.arguments = document["CompileFlags"]["Add"]};
    command.arguments.insert(command.arguments.begin(), {"clang", "-fsyntax-only"});
    command.arguments.insert(command.arguments.end(),
                             {"-I" + course_folder("chapters").string(),
                              "-I" + course_folder("common").string(), sandbox.file(exercise)});
    const Ending ending = run(command, {.cpu_seconds = 60, .wall_seconds = 120});
    INFO(ending.output);
    CHECK(ending.succeeded());
  }
}

}  // namespace convlab::work_folder_test
