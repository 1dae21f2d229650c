
#include "curriculum/assignment.hpp"
#include "curriculum/installation.hpp"
#include "system/pattern.hpp"
#include "tests/project/grade/classroom.hpp"
#include "tests/project/support/known_mistakes.hpp"
#include "tools/convlab/verbs/teach/edition.hpp"

namespace convlab::teaching_test {

// The built programs, laid out as if they had been built from other sources.
fs::path command_for(const fs::path& sources) {
  const fs::path build = sources / "build";
  for (const char* folder : {"bin", "share/convlab", "libexec/convlab"})
    fs::create_directories(build / folder);
  fs::copy_file(convlab_program(), build / "bin/convlab");
  for (const auto& helper : fs::directory_iterator(helper_path("")))
    fs::create_symlink(helper, build / "libexec/convlab" / helper.path().filename());
  for (const char* folder : {"chapters", "common", "solutions", "tests"})
    fs::create_directory_symlink(sources / folder, build / "share/convlab" / folder);
  return build / "bin/convlab";
}

// An instructor's own copy of chapter 1, with no solutions yet.
std::string own_course(const Classroom& room) {
  for (const auto& [path, text] :
       student_edition(the_course(), the_course().select("01_naive"), {.has_grader = true}))
    room.put("course/" + path, text);
  fs::create_directory(room.at("course/solutions"));
  return command_for(room.at("course"));
}

std::string output_of(const std::vector<std::string>& arguments) {
  return run({.arguments = arguments}, {.cpu_seconds = 600, .wall_seconds = 900}).output;
}

void require_no_answer_in(const std::map<std::string, std::string>& files) {
  for (const auto& [path, text] : files) {
    INFO(path);
    for (const char* secret :
         {"solutions/", "mistakes.toml", ".git/", "_test.cpp", "tests/project/", "benchmarks/"})
      REQUIRE((!contains(path, secret) || path.ends_with("templates/exercise/mistakes.toml.in")));
  }
  for (const Exercise* exercise : the_course().exercises()) {
    const std::string solution = read_file(exercise->solution());
    for (const auto& [path, text] : files) REQUIRE(text != solution);
  }
}

// Stands in for a whole build, which would take minutes.
void require_every_include_in(const std::map<std::string, std::string>& files) {
  static const Pattern include(R"re(^#include "(.+)")re");
  for (const auto& [path, text] : files) {
    if (path.ends_with(".md") || path.ends_with(".in")) continue;
    for (const std::string& line : split(text)) {
      const Match name = line.starts_with("#include \"") ? include.search(line) : Match{};
      if (!name) continue;
      const std::vector<fs::path> folders{"common", "chapters", ".", "common/sim/include",
                                          fs::path(path).parent_path()};
      INFO(path << ": " << line);
      CHECK(std::ranges::any_of(folders, [&](const fs::path& folder) {
        return files.contains((folder / name[1]).lexically_normal());
      }));
    }
  }
}

TEST_CASE("a whole handout has every file of every chapter") {
  const Classroom room;
  for (const auto& [path, text] : student_edition(the_course(), the_course().exercises(), {}))
    room.put("all/" + path, text);
  for (const auto& entry : fs::recursive_directory_iterator(course_folder("chapters"))) {
    INFO(entry.path());
    CHECK(fs::exists(room.at("all") / entry.path().lexically_relative(course_root())));
  }
  for (const fs::path& part : fs::directory_iterator(course_root() / "tools/convlab/pages")) {
    INFO(part);
    CHECK((part.filename() == ".eslintrc.json" ||
           fs::exists(room.at("all") / part.lexically_relative(course_root()))));
  }
}

TEST_CASE("a handout has what was asked for, all that its build needs, and no answer") {
  const Classroom room;
  REQUIRE(
      convlab_command({"handout", "--out", room.at("hand out"), "--only", "conv_threads,f23", "--no-hints"})
          .succeeded());
  const std::map<std::string, std::string> files = unpacked(room.at("hand out"));
  require_no_answer_in(files);
  require_every_include_in(files);
  CHECK(!files.contains("chapters/01_naive/conv1d.cpp"));
  CHECK(!contains(files.at("Makefile"), "ctest"));
  for (const auto& [path, text] : files) {
    INFO(path);
    for (const char* secret :
         {"instructor_guide", "quiz_page", "docs/grading.md", "verbs/grade/", "convlab/code/"})
      CHECK(!contains(path, secret));
    CHECK(!contains(text, the_course().select_one("f23").hints.back()));
  }
  CHECK(!contains(files.at("docs/site_sections.dox.in"), "grading"));
  CHECK(!contains(files.at("chapters/02_winograd/README.md"), "03_tiling/README.md"));
  const ProcessResult configured =
      run({.arguments = {"cmake", "-S", room.at("hand out"), "-B", room.at("build")}},
          {.cpu_seconds = 100, .wall_seconds = 600});
  INFO(configured.output);
  CHECK(configured.succeeded());

  const std::string program = command_for(room.at("hand out"));
  const std::string work = room.at("work");
  REQUIRE_SAYS(output_of({program, "init", work}), "Added 2 exercises");
  REQUIRE_SAYS(output_of({program, "solution", "f23", "--work", work}), "withheld");
  REQUIRE_SAYS(output_of({program, "hint", "f23", "--work", work}), "withheld");
  CHECK(!contains(output_of({program, "--help"}), "grade"));
  room.put("work/01_naive/conv_threads.cpp", solution_of("conv_threads"));
  REQUIRE_SAYS(output_of({program, "check", "conv_threads", "--work", work}), "passed");
  REQUIRE_SAYS(convlab_command({"handout", "--out", work}).output, "not a new or empty folder");
}

TEST_CASE("no handout is written with an exercise that cannot be passed, or with an answer in it") {
  const Classroom room;
  const std::vector<std::string> command{own_course(room), "handout", "--out",
                                         room.at("out"),   "--only",  "conv1d"};
  room.put("course/solutions/01_naive/conv1d.cpp", edited(solution_of("conv1d"), "q < Q", "q < Q - 1"));
  REQUIRE_SAYS(output_of(command), "Its solution does not pass");
  room.put("course/solutions/01_naive/conv1d.cpp", solution_of("conv1d"));
  room.put("course/chapters/01_naive/examples/mine.cpp", replaced(solution_of("conv1d"), "  ", " "));
  REQUIRE_SAYS(output_of(command), "examples/mine.cpp holds the whole of");
  CHECK(!fs::exists(room.at("out")));
}

TEST_CASE("what submit packs is what grade marks") {
  const Fixture fixture;
  const Classroom room;
  fixture.solve("conv1d");
  fixture.write("conv2d", "not C++");
  fs::create_directories(room.at("class"));
  const ProcessResult result = fixture.run({"submit", "01_naive", "--out", room.at("class/ada.zip")});
  CHECK(result.succeeded());
  REQUIRE_SAYS(result.output, "It has 7 files");
  const std::map<std::string, std::string> files = unpacked(room.at("class/ada.zip"));
  CHECK(files.size() == 8);
  REQUIRE_SAYS(files.at("summary.txt"), "compile-error");
  room.grade({"--only", "01_naive"});
  CHECK(room.total("ada") == "2");

  CHECK(fixture.run({"submit", "--out", fixture.file("conv1d")}).exit_code == 2);
  CHECK(read_file(fixture.file("conv1d")) == solution_of("conv1d"));
}

TEST_CASE("the autograder's zip has Gradescope's two scripts, and its results keep the seed private") {
  const Classroom room;
  const fs::path assignment = room.put("a.toml", "exercises = ['conv1d', 'conv2d', 'halo']\nseed = 987654\n");
  REQUIRE(convlab_command({"autograder", "gradescope", "--assignment", assignment, "--out", room.at("a.zip")})
              .succeeded());
  const std::map<std::string, std::string> files = unpacked(room.at("a.zip"));
  require_no_answer_in(files);
  CHECK(files.contains("course/tools/convlab/verbs/grade/gradescope.cpp"));
  for (const char* script : {"setup.sh", "run_autograder"})
    CHECK(run({.arguments = {"bash", "-n", room.put(script, files.at(script))}}, {}).succeeded());

  room.put("submission/conv1d.cpp", edited(solution_of("conv1d"), "q < Q", "q < Q - 1"));
  room.put("submission/work.zip", zip_of({{"halo.cu", solution_of("halo")}}));
  REQUIRE(convlab_command({"autograder", "run", room.at("submission"), "--assignment",
                           room.put("packed.toml", files.at("assignment.toml")), "--out",
                           room.at("results.json")})
              .succeeded());
  const std::string text = read_file(room.at("results.json"));
  CHECK(!contains(text, "987654"));
  const Json tests = parse_json<Json>(text)["tests"];
  REQUIRE(tests.size() == 3);
  REQUIRE_SAYS(tests[0]["output"].get<std::string>(), "never written");
  CHECK(tests[0]["output_format"] == "text");
  CHECK(tests[1]["score"] == 0);
  CHECK(tests[2]["status"] == "passed");
  CHECK(tests[2]["score"] == tests[2]["max_score"]);
}

TEST_CASE("nothing is judged by a check that was edited and not built") {
  const Classroom room;
  const std::string program = own_course(room);
  room.hand_in("ana", "output_size", solution_of("output_size"));
  const std::vector<std::string> check{program, "check", "output_size", "--work", room.at("class/ana")};
  const auto built = fs::last_write_time(room.put("course/build/checks-built", ""));
  REQUIRE_SAYS(output_of(check), "3/3 points");

  const fs::path source = room.at("course/tests/01_naive/conv2d.cpp");
  fs::last_write_time(source, built + std::chrono::hours(9));
  REQUIRE_SAYS(output_of(check), "3/3 points");
  fs::last_write_time(source, fs::file_time_type::clock::now());
  REQUIRE_SAYS(output_of(check), "conv2d.cpp has changed");
  REQUIRE_SAYS(output_of({program, "grade", room.at("class"), "--out", room.at("out")}), "run make build");
}

TEST_CASE("a new exercise works as it stands, and replaces nothing") {
  const Classroom room;
  const std::string program = own_course(room);
  for (const char* bad : {"box_blur", "09_extra/Box", "../x/y", "01_other/y", "nowhere/y", "01_naive/conv2d"})
    CHECK(run({.arguments = {program, "new", bad}}, {}).exit_code == 2);
  REQUIRE_SAYS(output_of({program, "new", "naive/mine"}), "added to");
  const std::string lesson = read_file(room.at("course/chapters/01_naive/README.md"));
  CHECK(lesson.find("\n## Mine\n") < lesson.find("\n## What we measured"));

  // The build has made this check from the same template.
  REQUIRE_SAYS(output_of({program, "new", "09_extra/box_blur"}), "make build");
  fs::create_symlink(convlab_program().parent_path() / "check-of-template",
                     room.at("course/build/libexec/convlab/check-09_extra"));
  const auto verdict_on = [&](const std::string& text) {
    room.put("work/09_extra/box_blur.cpp", text);
    return output_of({program, "check", "box_blur", "--work", room.at("work")});
  };
  const std::string solution = read_file(room.at("course/solutions/09_extra/box_blur.cpp"));
  REQUIRE_SAYS(verdict_on(solution), "2/2 points");
  REQUIRE_SAYS(verdict_on(read_file(room.at("course/chapters/09_extra/box_blur.cpp")) + "\n// Begun.\n"),
               "todo");
  const std::vector<KnownMistake> mistakes =
      known_mistakes(read_chapter(room.at("course/chapters/09_extra")), room.at("course/solutions"));
  CHECK(mistakes.size() == 3);
  for (const KnownMistake& mistake : mistakes) {
    const std::string verdict = verdict_on(mistake.text);
    REQUIRE_SAYS(verdict, mistake.status);
    REQUIRE_SAYS(verdict, mistake.says);
  }
}

}  // namespace convlab::teaching_test
