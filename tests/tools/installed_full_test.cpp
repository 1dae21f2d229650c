#include "course/installation.hpp"
#include "support/sandbox.hpp"

namespace convlab::installed_test {

std::string output_of(const std::vector<std::string>& arguments) {
  const Ending ending = run({.arguments = arguments}, {.cpu_seconds = 600, .wall_seconds = 900});
  INFO(join(arguments, " ") << "\n" << ending.output);
  REQUIRE(ending.succeeded());
  return ending.output;
}

// It is moved afterwards, as a .deb's files are.
fs::path install(const Sandbox& sandbox) {
  output_of({"cmake", "--install", prefix(), "--prefix", sandbox.outside("staged")});
  fs::rename(sandbox.outside("staged"), sandbox.outside("a préfix"));
  return sandbox.outside("a préfix");
}

std::string output_of_consumer(const Sandbox& sandbox, const std::vector<std::string>& settings) {
  const fs::path build = sandbox.outside("consumer");
  std::vector<std::string> configure{"cmake", "-S", course_folder("tests") / "consumer", "-B", build};
  configure.insert(configure.end(), settings.begin(), settings.end());
  output_of(configure);
  output_of({"cmake", "--build", build});
  return output_of({build / "consumer", sandbox.outside("sums.npy")});
}

TEST_CASE("an installed copy works where it is put, and leads nowhere else") {
  const Sandbox sandbox;
  const fs::path installed = install(sandbox);
  for (const auto& entry : fs::recursive_directory_iterator(installed)) {
    INFO(entry.path());
    REQUIRE(!entry.is_symlink());
    if (entry.path().extension() == ".cmake")
      REQUIRE(!contains(read_file(entry), course_root().string() + "/"));
  }

  const std::string program = installed / "bin/convlab";
  const fs::path work = sandbox.outside("class/ana");
  REQUIRE_SAYS(output_of({program, "init", work}), "exercises");
  for (const char* name : {"conv2d", "first_kernel"}) {
    write_file(work / the_course().select_one(name).file(), solution_of(name));
    REQUIRE_SAYS(output_of({program, "check", name, "--work", work}), "passed");
  }
  output_of({program, "handout", "--out", sandbox.outside("handout"), "--only", "1"});
  CHECK(fs::exists(sandbox.outside("handout/cmake/Package.cmake")));

  REQUIRE_SAYS(output_of_consumer(sandbox, {"-DCMAKE_PREFIX_PATH=" + installed.string()}), "Each sum is 18.");
}

TEST_CASE("a project that fetches this one gets the libraries, and nothing else") {
  const Sandbox sandbox;
  REQUIRE_SAYS(output_of_consumer(sandbox, {"-DCONVLAB_URL=unused",
                                            "-DFETCHCONTENT_SOURCE_DIR_CONVLAB=" + course_root().string()}),
               "Each sum is 18.");
  const std::string cache = read_file(sandbox.outside("consumer/CMakeCache.txt"));
  CHECK(!contains(cache, "UNITY"));
  CHECK(!contains(cache, "Catch2"));
  output_of({"cmake", "--install", sandbox.outside("consumer"), "--prefix", sandbox.outside("theirs")});
  CHECK(!fs::exists(sandbox.outside("theirs")));
}

TEST_CASE("the package depends on what the workbook needs") {
  const std::string settings = read_file(prefix() / "CPackConfig.cmake");
  REQUIRE_SAYS(settings, "DEPENDS \"g++, cmake, libcli11-dev, ");
  REQUIRE_SAYS(settings, ", pocl-opencl-icd\"");
}

}  // namespace convlab::installed_test
