#include <algorithm>

#include "io/json.hpp"
#include "tests/project/support/conv_files.hpp"

namespace convlab::fast_build_full_test {

using nlohmann::json;

bool has_highway() {
  return has_libraries(the_course().select_one("conv_simd").needs);
}

// The most that an exercise says that it can do.
ConvShape hardest_shape(const Abilities& able, int dimensions) {
  const auto if_able = [&](const char* feature, int value, int plain) {
    return able.supports.contains(feature) ? value : plain;
  };
  ConvShape shape{.N = 2, .C = 6, .K = 10, .groups = if_able("groups", 2, 1)};
  if (able.supports.contains("depthwise")) shape.K = shape.groups = shape.C;
  const std::array<Axis*, 3> axes{&shape.window.depth, &shape.window.rows, &shape.window.cols};
  for (int axis = 3 - dimensions; axis < 3; ++axis) {
    shape.input[axis] = 7 + 6 * axis;
    shape.filter[axis] = able.filter.empty() ? 2 + axis : able.filter[axis + dimensions - 3];
    *axes[axis] = {if_able("stride", 1 + axis, 1), if_able("padding", axis, 0), if_able("padding", 1, 0),
                   if_able("dilation", 2, 1)};
    if (able.supports.contains("same padding")) *axes[axis] = {.pad_before = 1, .pad_after = 1};
  }
  return shape;
}

TEST_CASE("every algorithm is right in its fast build") {
  const Fixture fixture;
  for (const Exercise* exercise : the_course().exercises()) {
    // OpenCL has one build for every purpose, and tests of its own.
    if (!exercise->algorithm || exercise->is_opencl()) continue;
    if (!has_libraries(exercise->needs)) continue;
    fixture.solve(exercise->id());
    for (const int dimensions : exercise->algorithm->dimensions) {
      require_runs_right(fixture, exercise->id(), hardest_shape(*exercise->algorithm, dimensions),
                         dimensions);
    }
  }
}

TEST_CASE("the vector solutions are right with narrower vectors, and with none") {
  if (!has_highway()) return;
  std::vector<std::string> targets{"-DHWY_COMPILE_ONLY_SCALAR"};
#ifdef __x86_64__
  // Where AVX2 is the widest, every other test already uses it.
  if (__builtin_cpu_supports("avx512f")) {
    targets.emplace_back("-march=haswell -maes -DHWY_COMPILE_ONLY_STATIC");
  } else if (!__builtin_cpu_supports("avx2")) {
    skip("the processor has no AVX2");
  }
  targets.emplace_back("-mssse3 -DHWY_COMPILE_ONLY_STATIC");
#endif
  const Fixture fixture;
  for (const std::string name : {"conv_simd", "blocked_gemm", "backward_data", "backward_filter",
                                 "cpu_winograd", "pointwise", "strided", "depthwise", "pooling"}) {
    fixture.solve(name);
    const auto& algorithm = the_course().select_one(name).algorithm;
    for (const std::string& target : targets) {
      const std::vector<std::string> environment{"CONVLAB_TARGET_FLAGS=" + target};
      REQUIRE_SAYS(fixture.run({"check", name}, environment).output, name + "  passed");
      if (algorithm) require_runs_right(fixture, name, hardest_shape(*algorithm, 2), 2, environment);
    }
  }
}

TEST_CASE("bench times a staged layer, and marks a depthwise one beside a copy") {
  if (!has_highway()) return;
  const Fixture fixture;
  fixture.solve("depthwise");
  const ProcessResult result = fixture.run({"bench", "depthwise"});
  CHECK(result.succeeded());
  REQUIRE_SAYS(result.output, "96_96x112_s2");
  REQUIRE_SAYS(result.output, "of the speed of a copy");
}

TEST_CASE("bench gives a row for each case and peer, draws the roofline, and settles the speed points") {
  if (!has_highway()) return;
  const Fixture fixture;
  fixture.solve("conv_layer");
  fixture.solve("conv_simd");
  const auto timed_text = [&] {
    return parse_json(read_file(fixture.work() / ".convlab/progress.json"))["exercises"]["01_naive/conv_simd"]
        .at("speed_fingerprint")
        .get<std::string>();
  };
  REQUIRE_SAYS(fixture.run({"list"}).output, "correct, not yet fast");
  CHECK(timed_text().empty());

  const ProcessResult result = fixture.run({"bench", "conv_simd", "--json"});
  REQUIRE(result.succeeded());
  std::map<std::string, int> cases_of_peer;
  for (const json& row : parse_json(result.output)) {
    CHECK(row["id"] == "01_naive/conv_simd");
    CHECK(row["case"].is_string());
    CHECK(row["threads"] == 1);
    CHECK((row["seconds"] > 0 && row["peer_seconds"] > 0));
    ++cases_of_peer[row["peer"]];
  }
  CHECK(cases_of_peer["conv_layer"] == 8);
  CHECK(cases_of_peer["peak"] == 8);
  CHECK(!timed_text().empty());
  REQUIRE_SAYS(read_file(fixture.work() / "01_naive/conv_simd.roofline.svg"), "multiply-add peak");
}

TEST_CASE("code that skips the work only when it is timed earns nothing") {
  if (!has_highway()) return;
  const Fixture fixture;
  const std::string start = "const auto [N, C, H, W] = input.extents();";
  const std::string zeros =
      "if (C == 64) return for_each_index(output.extents(), [&](auto at) { output.at(at) = 0; });";
  const std::string replay =
      "static Tensor<float, 4> kept; if (C == 64 && kept.size() > 0) return copy_elements(kept.view(), "
      "output);";
  const std::string solution = solution_of("conv_simd");
  const std::string keeps = edited(
      solution, "      position += vectors * lanes;",
      "position += vectors * lanes; if (C == 64 && position >= positions) kept = kept.copy_of(output);");
  for (const std::string& cheat :
       {edited(solution, start, start + zeros), edited(keeps, start, start + replay)}) {
    fixture.write("conv_simd", cheat);
    const ProcessResult result = fixture.run({"bench", "conv_simd"});
    REQUIRE_SAYS(result.output, "In the fast build, on resnet_64x56");
    CHECK(result.exit_code == 1);
    CHECK(parse_json(fixture.run({"list", "--json"}).output)[5]["earned"] == 3);
  }
}

}  // namespace convlab::fast_build_full_test
