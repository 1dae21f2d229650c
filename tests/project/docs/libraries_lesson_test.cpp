// Chapter 8's tables, and the counts in its lesson.
#include <cmath>

#include "08_libraries/choices.hpp"
#include "08_libraries/transforms.hpp"
#include "benchmarks/ladder_rungs.hpp"
#include "conv/layer_set.hpp"
#include "conv/recorded_timings.hpp"
#include "number/ceil_div.hpp"
#include "tests/project/support/lesson.hpp"

namespace convlab::libraries_lesson_test {

using namespace libraries;

// Output p must take tap r times element p + r, and no other product.
template <int M>
void check_convolves() {
  using Table = Transforms<M>;
  for_each_index(Extents<3>{M, 3, M + 2}, [](const Extents<3>& at) {
    const auto [p, r, element] = at;
    double sum = 0;
    for (int i = 0; i < M + 2; ++i)
      sum += double{Table::output[p][i]} * Table::filter[i][r] * Table::input[i][element];
    CHECK(std::abs(sum - (element == p + r ? 1 : 0)) < 1e-6);
  });
}

TEST_CASE("each table of transforms is a convolution") {
  check_convolves<2>();
  check_convolves<3>();
  check_convolves<4>();
  check_convolves<5>();
  check_convolves<largest_tile>();
}

TEST_CASE("each rung of the ladder is in the lesson, and can be taken out of the solution") {
  for (const Rung& rung : ladder_rungs()) {
    Lesson("08_libraries").says("| {} |", rung.name);
    for (const auto& [with, without] : rung.undoing) edited(solution_of("cpu_winograd"), with, without);
  }
}

TEST_CASE("chapter 8's numbers") {
  const Lesson lesson("08_libraries");
  const auto tiles = [](const Layer& layer, int m) {
    return ceil_div(layer.size, m) * ceil_div(layer.size, m);
  };
  const Layer& last_of_resnet = layer_set[3];
  const Layer& vgg = layer_set[4];
  const Layer& leela = layer_set[5];
  for (int m = 2; m <= largest_tile; ++m) {
    const int positions = (m + 2) * (m + 2);
    lesson.says("| F({0}×{0}) | {1} | {2} | {3} | {4} |", m, positions,
                with_commas(positions * tiles(vgg, m)), with_commas(positions * tiles(leela, m)),
                positions * tiles(last_of_resnet, m));
  }
  const int positions = std::size(Transforms<4>::input) * std::size(Transforms<4>::input);
  const auto megabytes = [](int floats) { return sizeof(float) * floats / 1e6; };
  lesson.says("weights are {:.0f} MB",
              megabytes(positions * last_of_resnet.channels * last_of_resnet.channels));
  lesson.says("{:.0f} MB of transformed input", megabytes(positions * 8 * tiles(vgg, 4) * vgg.channels));
  lesson.says("only {} tiles", tiles(leela, 4));
  const int block_tiles = number_after("block_tiles = ", "solutions/08_libraries/cuda_winograd.cu");
  const int block_filters = number_after("block_filters = ", "solutions/08_libraries/cuda_winograd.cu");
  lesson.says("Blocks of {} tiles by {} filters then make {} blocks", block_tiles, block_filters,
              positions * ceil_div(tiles(leela, 4), block_tiles) * ceil_div(leela.channels, block_filters));

  const auto& tiers = the_course().select_one("cpu_winograd").speed.value().tiers;
  lesson.says("at {}, {}, {} and {} times", tiers.at(0).at_least, tiers.at(1).at_least, tiers.at(2).at_least,
              tiers.at(3).at_least);

  std::array<int, method_count> wins{};
  double direct_logarithms = 0;
  for (const auto& [layer, seconds] : timing_rows<Timing>()) {
    const auto best =
        std::ranges::min_element(seconds, {}, [](double time) { return time > 0 ? time : HUGE_VAL; });
    ++wins.at(best - seconds.begin());
    direct_logarithms += std::log(seconds[direct] / *best);
  }
  lesson.says("fastest on {}, GEMM on {}, Winograd on {} and FFT on {}", wins[0], wins[1], wins[2], wins[3]);
  lesson.says("takes {:.2f} times as long",
              std::exp(direct_logarithms / static_cast<double>(timing_rows<Timing>().size())));
}

}  // namespace convlab::libraries_lesson_test
