// The command, on OpenCL exercises.
#include <fmt/format.h>

#include <cmath>

#include "conv/oracle.hpp"
#include "io/json.hpp"
#include "tensor/random.hpp"
#include "tests/project/support/conv_files.hpp"
#include "tests/project/support/kernel_file.hpp"

namespace convlab::opencl_command_full_test {

TEST_CASE("with no platform or no such device, an exercise is unavailable, and its mistakes still show") {
  if (!has_opencl_device()) return;
  const Fixture fixture;
  fs::create_directory(fixture.outside("vendors"));
  const std::vector<std::string> no_platform{"OCL_ICD_FILENAMES",
                                             "OCL_ICD_VENDORS=" + fixture.outside("vendors").string()};
  for (const char* exercise : {"host", "byte_strides"}) {
    fixture.solve(exercise);
    const ProcessResult result = fixture.run({"check", exercise, "--json"}, no_platform);
    CHECK(result.exit_code == 0);
    CHECK(parse_json(result.output)[0]["status"] == "unavailable");
    REQUIRE_SAYS(result.output, "Install pocl-opencl-icd");
  }
  REQUIRE_SAYS(fixture.run({"doctor"}, no_platform).output, "no platform");
  REQUIRE_SAYS(fixture.run({"doctor"}).output, "OpenCL --device 0");
  REQUIRE_SAYS(fixture.run({"check", "byte_strides", "--device", "99"}).output, "no OpenCL device '99'");
  REQUIRE_SAYS(fixture.run({"check", "byte_strides", "--device", "0"}).output, "passed");

  fixture.write("byte_strides", edited(solution_of("byte_strides"), "input + input_first", "input"));
  CHECK(fixture.run({"check", "byte_strides"}, no_platform).exit_code == 1);
}

TEST_CASE("a kernel's slips and output get the student's own line, however the file was saved") {
  if (!has_opencl_device()) return;
  const Fixture fixture;
  const auto judged = [&](const std::string& statement) {
    const std::string text =
        edited(solution_of("byte_strides"), "  // Strides go", statement + " // Strides go");
    Verdict verdict =
        fixture.judge_text("byte_strides", "\xEF\xBB\xBF" + join(split(text), "\r\n") + " // é \"\\0");
    REQUIRE_SAYS(shown(verdict), verdict.failure ? statement : "printed");
    return verdict;
  };
  CHECK(judged("smu = 1;").status() == Status::compile_error);
  CHECK(judged("todo();").status() == Status::todo);
  CHECK(judged("while (k == 0) {}").status() == Status::timeout);
  CHECK(judged("load(input - 4);").status() == Status::faulty);
  const Verdict printing = judged("if (p + q + k == 0) printf(\"%u\\n\", input_first);");
  CHECK(printing.status() == Status::passed);
  CHECK(printing.call().printed == "0\n");
  REQUIRE_SAYS(fixture.run({"debug", "byte_strides"}).output, "writes output[0]");

  const std::string renamed = edited(solution_of("byte_strides"), "void byte_strides", "void mine");
  REQUIRE_SAYS(shown(fixture.judge_text("byte_strides", renamed)), "no kernel called byte_strides");
  const std::string longer =
      edited(solution_of("byte_strides"), "uint bias_first,", "uint bias_first, int more,");
  REQUIRE_SAYS(shown(fixture.judge_text("byte_strides", longer)), "Keep the skeleton's parameters");
}

const ConvShape strided{2, 3, 4, {1, 9, 21}, {1, 2, 3}, {.rows = {2, 1, 0}, .cols = {1, 2, 1}}};

TEST_CASE("run conv runs the kernels on the device") {
  if (!has_opencl_device()) return;
  const Fixture fixture;
  ConvShape unstrided = strided;
  unstrided.window.rows.stride = 1;
  for (const std::string exercise : {"direct_conv", "vector_leftover", "local_tile"}) {
    fixture.solve(exercise);
    require_runs_right(fixture, exercise, exercise == "local_tile" ? unstrided : strided, 2,
                       {"POCL_CACHE_DIR=" + fixture.work().string()});
  }
}

TEST_CASE("run conv in 8 bits reports the error that its output really has") {
  if (!has_opencl_device()) return;
  const Fixture fixture;
  fixture.solve("quantized_conv");
  Random random(1);
  Convolution problem = random_convolution(strided, true, random);
  const auto convolve = [&] {
    write_npy(fixture.outside("x.npy"), {{2, 3, 9, 21}, {problem.input.begin(), problem.input.end()}});
    write_npy(fixture.outside("w.npy"), {{4, 3, 2, 3}, {problem.filter.begin(), problem.filter.end()}});
    write_npy(fixture.outside("b.npy"), {{4}, {problem.bias.begin(), problem.bias.end()}});
    return fixture.run({"run", "conv", "--algo=quantized_conv", "--stride=2,1", "--pad=1,2,0,1", "--input",
                        fixture.outside("x.npy"), "--weights", fixture.outside("w.npy"), "--bias",
                        fixture.outside("b.npy"), "--output", fixture.outside("y.npy")},
                       {"POCL_CACHE_DIR=" + fixture.work().string()});
  };
  const std::string report = convolve().output;
  INFO(report);
  const std::vector<float> actual = read_npy(fixture.outside("y.npy")).values;
  const std::vector<double> exact = oracle(problem, strided.output_extents()).values;
  double errors = 0;
  double outputs = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    errors += std::pow(actual.at(i) - exact[i], 2);
    outputs += std::pow(exact[i], 2);
  }
  CHECK(std::sqrt(errors / outputs) < 0.02);
  REQUIRE_SAYS(report, fmt::format("against float: {:.2g}%", 100 * std::sqrt(errors / outputs)));

  problem.input(1, 2, 0, 3, 4) = NAN;
  const ProcessResult refused = convolve();
  CHECK(refused.exit_code == 2);
  REQUIRE_SAYS(refused.output, "8 bits cannot hold");
}

}  // namespace convlab::opencl_command_full_test
