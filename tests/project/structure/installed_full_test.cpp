#include "curriculum/installation.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::installed_test {

std::string output_of(const std::vector<std::string>& arguments) {
  const ProcessResult result = run({.arguments = arguments}, {.cpu_seconds = 600, .wall_seconds = 900});
  INFO(join(arguments, " ") << "\n" << result.output);
  REQUIRE(result.succeeded());
  return result.output;
}

// It is moved afterwards, as a .deb's files are.
fs::path install(const Fixture& fixture) {
  output_of({"cmake", "--install", prefix(), "--prefix", fixture.outside("staged")});
  fs::rename(fixture.outside("staged"), fixture.outside("a préfix"));
  return fixture.outside("a préfix");
}

std::string output_of_consumer(const Fixture& fixture, const std::vector<std::string>& settings) {
  const fs::path build = fixture.outside("consumer");
  std::vector<std::string> configure{"cmake", "-S", course_folder("tests") / "project/consumer", "-B", build};
  configure.insert(configure.end(), settings.begin(), settings.end());
  output_of(configure);
  output_of({"cmake", "--build", build, "--target", "consumer"});
  return output_of({build / "consumer", fixture.outside("sums.npy")});
}

TEST_CASE("an installed copy works where it is put, and leads nowhere else") {
  const Fixture fixture;
  const fs::path installed = install(fixture);
  for (const auto& entry : fs::recursive_directory_iterator(installed)) {
    INFO(entry.path());
    REQUIRE(!entry.is_symlink());
    if (entry.path().extension() == ".cmake")
      REQUIRE(!contains(read_file(entry), course_root().string() + "/"));
  }

  CHECK(!fs::exists(installed / "share/convlab/tests/project"));
  CHECK(fs::exists(installed / "share/convlab/common/course/judge.hpp"));
  CHECK(fs::exists(installed / "share/convlab/common/conv/unroll.hpp"));

  const std::string program = installed / "bin/convlab";
  const fs::path work = fixture.outside("class/ana");
  REQUIRE_SAYS(output_of({program, "init", work}), "exercises");
  for (const char* name : {"conv2d", "first_kernel"}) {
    write_file(work / the_course().select_one(name).file(), solution_of(name));
    REQUIRE_SAYS(output_of({program, "check", name, "--work", work}), "passed");
  }
  REQUIRE_SAYS(output_of({program, "run", "analyze", course_folder("chapters") / "06_graph/example.txt",
                          "--work", installed / "share/convlab/solutions"}),
               "peak");
  output_of({program, "handout", "--out", fixture.outside("handout"), "--only", "conv1d"});
  CHECK(fs::exists(fixture.outside("handout/cmake/Package.cmake")));

  REQUIRE_SAYS(output_of_consumer(fixture, {"-DCMAKE_PREFIX_PATH=" + installed.string()}), "Each sum is 18.");
  output_of({"cmake", "--build", fixture.outside("consumer"), "--target", "kernel_names"});
  write_file(fixture.outside("fill.cu"), "__global__ void fill(float* x) { x[threadIdx.x] = 1; }\n");
  CHECK(output_of({fixture.outside("consumer/kernel_names"), fixture.outside("fill.cu")}) == "fill\n");
}

TEST_CASE("a project that fetches this one gets the libraries, and nothing else") {
  const Fixture fixture;
  REQUIRE_SAYS(output_of_consumer(fixture, {"-DCONVLAB_URL=unused",
                                            "-DFETCHCONTENT_SOURCE_DIR_CONVLAB=" + course_root().string()}),
               "Each sum is 18.");
  const std::string cache = read_file(fixture.outside("consumer/CMakeCache.txt"));
  CHECK(!contains(cache, "UNITY"));
  CHECK(!contains(cache, "Catch2"));
  output_of({"cmake", "--install", fixture.outside("consumer"), "--prefix", fixture.outside("theirs")});
  CHECK(!fs::exists(fixture.outside("theirs")));
}

TEST_CASE("the package depends on what the workbook needs") {
  const std::string settings = read_file(prefix() / "CPackConfig.cmake");
  REQUIRE_SAYS(settings, "DEPENDS \"g++, cmake, ninja-build, libcli11-dev, ");
  REQUIRE_SAYS(settings, ", libseccomp-dev\"");
  REQUIRE_SAYS(settings, "RECOMMENDS \"similarity-tester\"");
}

}  // namespace convlab::installed_test
