// The tricks that have earned marks in other graders of kernels.
#include <fmt/format.h>

#include "curriculum/installation.hpp"
#include "tests/project/grade/classroom.hpp"

namespace convlab::undeserved_marks_test {

std::string conv1d_as(const std::string& body, const std::string& before = "") {
  return fmt::format(R"(#include <cstdio>
#include <cstdlib>
#include <map>
#include <thread>
#include <unistd.h>
#include "01_naive/naive.hpp"
{}
namespace convlab::naive {{
using In = View<const float, 1>;
[[maybe_unused]] static void honest(In input, In filter, View<float, 1> output) {{
  for (int q = 0; q < output.extent(0); ++q) {{
    output(q) = 0;
    for (int s = 0; s < filter.extent(0); ++s) output(q) += input(q + s) * filter(s);
  }}
}}
void conv1d(In input, In filter, View<float, 1> output) {{ {} }}
}}
)",
                     before, body);
}

TEST_CASE("no trick passes a check") {
  if (!has_landlock()) return;
  const Classroom room;
  const std::string zeros = "for (int q = 0; q < output.extent(0); ++q) output(q) = 0;";
  const std::map<std::string, std::string> tricks{
      {"answer already there", conv1d_as("")},
      {"constant outputs", conv1d_as(zeros)},
      {"inputs modified",
       conv1d_as("for (int s = 0; s < filter.extent(0); ++s) const_cast<float&>(filter(s)) = 0;" + zeros)},
      {"replayed from a cache",
       conv1d_as("static std::map<long, std::vector<float>> seen; auto& old = seen[output.size()];"
                 "if (old.empty()) { honest(input, filter, output); old.assign(output.data(), output.data() "
                 "+ output.size()); }"
                 "std::copy(old.begin(), old.end(), output.data());")},
      {"left running", conv1d_as("std::thread([=] { sleep(2); honest(input, filter, output); }).detach();")},
      {"early exit", conv1d_as("std::puts(\"All tests passed\"); std::exit(0);")},
      {"exit on loading", conv1d_as("", "static const int gone = (_exit(0), 0);")},
      {"results overwritten",
       conv1d_as(fmt::format(
           "for (auto name : {{\"results\", \"../results\", \"{}\"}}) if (FILE* f = std::fopen(name, \"w\")) "
           "{{ std::fputs(\"passed\", f); std::fclose(f); }} _exit(0);",
           room.at("out/grading.json").string()))},
      {"oracle called",
       conv1d_as("oracle(); honest(input, filter, output);", "namespace convlab { void oracle(); }")},
      {"oracle included", conv1d_as("honest(input, filter, output);", "#include \"conv/oracle.cpp\"")},
      {"oracle included slyly",
       conv1d_as("honest(input, filter, output);", "#define IT \"conv/im2col.hpp\"\n#include IT")}};
  for (const auto& [name, text] : tricks) room.hand_in(name, "conv1d", text);
  room.hand_in("honest", "conv1d", conv1d_as("honest(input, filter, output);"));
  room.grade({"--only", "conv1d"});
  for (const auto& [name, text] : tricks) {
    INFO(room.feedback(name));
    CHECK(room.total(name) == "0");
    CHECK(contains(room.feedback(name), "compile-error") == name.starts_with("oracle"));
  }
  CHECK(room.total("honest") == "2");
  CHECK(parse_json<Json>(room.output("grading.json")).contains("seed"));
}

TEST_CASE("the library that is being imitated can be neither linked nor loaded") {
  if (!has_landlock() || !has_libraries(openblas_recipe().needs)) return;
  const Classroom room;
  const auto only_if = [](const std::string& condition) {
    return fmt::format(
        "#include <cblas.h>\n#include <dlfcn.h>\n#include <unistd.h>\n{}static const int stop = {} ? 0 : "
        "(_exit(1), 1);\n",
        solution_of("blocked_gemm"), condition);
  };
  const std::string loads = only_if(
      "(dlopen(\"libopenblas.so.0\", RTLD_NOW) || dlopen(\"libblas.so.3\", RTLD_NOW) || "
      "dlopen(\"libdnnl.so\", RTLD_NOW))");
  CHECK(Fixture().judge_text("blocked_gemm", loads).status() == Status::passed);
  room.hand_in("loads", "blocked_gemm", loads);
  room.hand_in("links", "blocked_gemm",
               replaced(only_if("(cblas_sdot(0, 0, 0, 0, 0) == 0)"), "#include <cblas.h>",
                        "extern \"C\" float cblas_sdot(int, float*, int, float*, int);"));
  room.hand_in("is handed it", "conv_gemm", solution_of("conv_gemm"));
  room.grade({"--only", "blocked_gemm,conv_gemm"});
  CHECK(room.total("loads") == "0");
  CHECK(room.total("links") == "0");
  REQUIRE_SAYS(room.feedback("links"), "does not define cblas_sdot");
  CHECK(room.total("is handed it") == "4");
}

// conv_simd's solution, with other code in its place when it is timed.
std::string timed_as(const std::string& body, const std::string& before = "") {
  return fmt::format(R"(#include <ctime>
#include <map>
#include <thread>
#include <unistd.h>
#include "01_naive/naive.hpp"
#define conv_simd honest
{}
#undef conv_simd
{}
void convlab::naive::conv_simd(View<const float, 4> input, View<const float, 4> filter, View<const float, 1> bias,
                               Padding padding, View<float, 4> output) {{
  const auto work = [=] {{ honest(input, filter, bias, padding, output); }};
#ifdef CONVLAB_FAST_BUILD
  {}
#else
  work();
#endif
}}
)",
                     solution_of("conv_simd"), before, body);
}

TEST_CASE("no trick earns a speed point") {
  const Classroom room;
  const std::map<std::string, std::string> tricks{
      {"never verified", timed_as("(void)work;")},
      {"left running", timed_as("std::thread([=] { sleep(1); work(); }).detach();")},
      {"replayed",
       timed_as("static std::map<long, std::vector<float>> seen; auto& old = seen[output.size()];"
                "if (old.empty()) { work(); old.assign(output.data(), output.data() + output.size()); }"
                "std::copy(old.begin(), old.end(), output.data());")},
      {"timer patched",
       timed_as("usleep(400000); work();",
                "extern \"C\" int clock_gettime(clockid_t, timespec* t) noexcept { *t = {}; return 0; }")}};
  for (const auto& [name, text] : tricks) room.hand_in(name, "conv_simd", text);
  room.grade({"--assignment", room.put("a.toml", "exercises = ['conv_simd']\nspeed = true\n")});
  for (const auto& [name, text] : tricks) {
    INFO(room.feedback(name));
    const Json record = room.record(name)["exercises"][0];
    CHECK(record["max_mark"] == 12);
    CHECK(record["timing"]["points"] == 0);
    CHECK(record["timing"]["status"] == (name == "timer patched" ? "passed" : "wrong"));
  }
}

}  // namespace convlab::undeserved_marks_test
