// Works out again the counts and examples that the lessons state.
#include "conv/layer_set.hpp"
#include "conv/oracle.hpp"
#include "number/ceil_div.hpp"
#include "tests/02_winograd/solved_transforms.hpp"
#include "tests/03_tiling/enumeration.hpp"
#include "tests/04_opencl/fixed_point.hpp"
#include "tests/project/support/lesson.hpp"

namespace convlab::lessons_test {

// The outputs for whole numbers, as "(3, 5, 7)".
std::string convolved(const ConvShape& shape, const std::vector<float>& input,
                      const std::vector<float>& filter) {
  using Array = Tensor<float, 5>;
  const Convolution problem{
      Array::copy_of(View<const float, 5>(input.data(), {1, 1, 1, shape.input[1], shape.input[2]})),
      Array::copy_of(View<const float, 5>(filter.data(), {1, 1, 1, shape.filter[1], shape.filter[2]})),
      Tensor<float, 1>({1}), shape.window};
  const std::vector<double> values = oracle(problem, shape.output_extents()).values;
  return "(" + join_numbers(std::vector<int>(values.begin(), values.end()), ", ") + ")";
}

TEST_CASE("chapter 1's numbers") {
  const Lesson lesson("01_naive");
  lesson.says("the filter has {} places", count_positions(7, 3, {2, 1, 1, 2}));
  lesson.says("into ${}$",
              convolved({.input = {1, 1, 5}, .filter = {1, 1, 3}}, {1, 2, 4, 7, 11}, {-1, 0, 1}));
  lesson.says("outputs are ${}$",
              convolved({.input = {1, 3, 3}, .filter = {1, 2, 2}, .window = {{}, {2, 1}, {2, 1}}},
                        {1, 2, 3, 4, 5, 6, 7, 8, 9}, {1, 2, 3, 4}));

  const ConvShape resnet = layer_set.front().shape(1);
  lesson.says("{} multiply-adds", with_commas(static_cast<long>(resnet.operations() / 2)));
  lesson.says("intensity of {:.0f} operations", resnet.intensity());
  lesson.says("intensity of {:.2f}.", Layer{"photo", 1, 1000}.shape(1).intensity());

  const fs::path solution = "solutions/01_naive/conv_simd.cpp";
  const int wide = number_after("block_filters = lanes == 16 ? ", solution);
  const int narrow = number_after(fmt::format("block_filters = lanes == 16 ? {} : ", wide), solution);
  const int V = number_after("std::min(left, ", solution);
  for (const int F : {narrow, wide})
    lesson.says("| {} × {} | {} | {} | {} |", F, V, F + V, F * V, F * V + V + 1);
}

TEST_CASE("the lesson states the tiers that bench awards") {
  const auto tier = [](const char* exercise, int index) {
    return 100 * the_course().select_one(exercise).speed.value().tiers.at(index).at_least;
  };
  const Lesson lesson("01_naive");
  lesson.says("at {:.0f}%, {:.0f}% and {:.0f}% of the peak", tier("conv_simd", 0), tier("conv_simd", 1),
              tier("conv_simd", 2));
  lesson.says("gaining {:.0f}% and {:.0f}%", tier("conv_threads", 0), tier("conv_threads", 1));
}

TEST_CASE("chapter 2's numbers") {
  using namespace winograd;
  const Lesson lesson("02_winograd");
  lesson.says("outputs are ${}$",
              convolved({.input = {1, 1, 4}, .filter = {1, 1, 3}}, {3, 1, 4, 2}, {2, 5, 1}));
  for (const int m : {2, 4, 6}) {
    const int n = solve_transforms(m, usual_points(m)).BT.extent(0);
    lesson.says("| F({0}×{0}, 3×3) | {1}×{1} | {2} | {3} | {4:.2f} |", m, n, n * n, 9 * m * m,
                9.0 * m * m / (n * n));
  }

  const Transforms<float> f43 = solve_transforms(4, usual_points(4));
  for (int row = 0; row < 6; ++row)
    lesson.says(" {} ", join_numbers(std::vector<int>(&f43.BT(row, 0), &f43.BT(row, 0) + 6), " & "));
  lesson.says("holds an {:.0f} and $G$ holds a 1/{:.0f}", f43.AT(3, 3), 1 / f43.G(3, 0));
  lesson.says("F(2,3) reaches {:.0f}, and F(4,3) reaches {:.0f}",
              error_growth(solve_transforms(2, usual_points(2))), error_growth(f43));

  const Layer& vgg = layer_set[4];
  const long C = vgg.channels;
  const long tiles_across = ceil_div(vgg.size, f43.AT.extent(0));
  lesson.says("| K·C | {} |", with_commas(C * C));
  lesson.says("| C·T | {} |", with_commas(C * tiles_across * tiles_across));
  lesson.says("| K·C·T | {} |", with_commas(C * C * tiles_across * tiles_across));

  const int candidates = number_after("candidate_count = ", "tests/02_winograd/points.cpp");
  const auto points = static_cast<int>(usual_points(6).size());
  long sets = 1;
  for (int chosen = 1; chosen <= points; ++chosen) sets = sets * (candidates + 1 - chosen) / chosen;
  lesson.says("Choosing {} points from {} candidates", points, candidates);
  lesson.says("in {} ways", with_commas(sets));
}

TEST_CASE("chapter 3's worked examples") {
  using tiling::Strategy;
  const Lesson lesson("03_tiling");
  const auto cube = [](Strategy strategy, int size, int block, int radius) {
    return tiling::enumerate(strategy, {size, size, size}, {block, block, block}, radius);
  };
  const auto elements = [&](int radius) {
    return cube(Strategy::output_tile, 1, 8, radius).value().shared_bytes / 4;
  };
  lesson.says("it is {} of {} cells", elements(1) - elements(0), elements(1));
  lesson.says("the tile has {} cells, and such a kernel sums {} cells", elements(2),
              elements(2) - 2 * elements(0));
  lesson.says("$13^3 = {}$ loads", cube(Strategy::output_tile, 9, 4, 1).value().loads);
  lesson.says("$6^3 = {}$ of the 512", 512 - cube(Strategy::input_tile, 6, 8, 1).value().idle_threads);
  CHECK(cube(Strategy::input_tile, 20, 8, 1).value().blocks == 4 * 4 * 4);
  CHECK((cube(Strategy::input_tile, 1, 10, 4) && !cube(Strategy::input_tile, 1, 10, 5)));
  CHECK(convolved({.input = {1, 1, 3}, .filter = {1, 1, 3}, .window = {.cols = {1, 1, 1}}}, {1, 2, 4},
                  {1, 10, 100}) == "(210, 421, 42)");
  for (const char* stored : {"y(0) = 210", "y(1) = 421", "y(2) = 42 "}) lesson.says("{}", stored);
}

// Lessons write a true minus sign.
std::string signed_text(long number) {
  return (number < 0 ? "−" : "") + std::to_string(std::abs(number));
}

TEST_CASE("chapter 4's numbers") {
  const Lesson lesson("04_opencl");
  const opencl::Scaling scaled;
  const auto row = [&](int x, int multiplier, const char* written, int shift) {
    lesson.says("| {} | {} | {} | {} | {} |", signed_text(x), written, shift,
                signed_text(scaled(x, multiplier, 0)), signed_text(scaled(x, multiplier, shift)));
  };
  row(100, 3 << 29, "3·2²⁹", 3);
  row(-1, 1 << 30, "2³⁰", 0);
  row(-2, 1 << 30, "2³⁰", 1);
  row(1, 1 << 30, "2³⁰", 1);
  row(7984, 1583594044, "1583594044", 9);
  lesson.says("| {:.3f} |", std::ldexp(7984.0 * 1583594044, -40));

  const int sum = (60 - 50) * (140 - 128) + (40 - 50) * (132 - 128) + 20;
  lesson.says("= {} | | scaled | {} | | plus `OUTPUT_OFFSET`, and saturated | {} |", sum,
              scaled(sum, 3 << 29, 3), scaled(sum, 3 << 29, 3) + 10);
}

TEST_CASE("chapter 5's numbers") {
  const Lesson lesson("05_gemm");
  const auto megabytes = [](const ConvShape& shape) {
    return 4e-6 * static_cast<double>(element_count(shape.input_extents()));
  };
  lesson.says("the {:.1f} MB of a 64 × 56² image become {:.1f} MB", megabytes(layer_set.front().shape(1)),
              megabytes(layer_set.front().as_gemm()));
  CHECK(convolved({.input = {1, 3, 3}, .filter = {1, 2, 2}}, {1, 2, 3, 4, 5, 6, 7, 8, 9}, {1, 0, 0, -1}) ==
        "(-4, -4, -4, -4)");
  lesson.says("gives {}", convolved({.input = {1, 1, 5}, .filter = {1, 1, 2}}, {1, 2, 3, 4, 1}, {1, 1}));

  // An entry of G g Gᵀ is 0 only if every tap that it comes from is.
  const auto G = winograd::solve_transforms(2, winograd::usual_points(2)).G;
  const auto taps = [&](int row) { return 3 - std::count(&G(row, 0), &G(row, 0) + 3, 0.0F); };
  double entries = 0;
  for (int row = 0; row < 4; ++row)
    for (int col = 0; col < 4; ++col) entries += 1 - std::pow(0.9, taps(row) * taps(col));
  lesson.says("become {:.0f}% dense, and an output takes {:.2f} multiplications", 100 * entries / 16,
              entries / 4);
}

}  // namespace convlab::lessons_test
