// Chapter 8's tables, and the counts in its lesson.
#include <cmath>

#include "../benchmarks/ladder_rungs.hpp"
#include "08_libraries/recorded_timings.hpp"
#include "08_libraries/transforms.hpp"
#include "support/lesson.hpp"

namespace convlab::libraries_lesson_test {

using namespace libraries;

// Output p must take tap r times cell p + r, and no other product.
template <int M>
void check_convolves() {
  using Table = Transforms<M>;
  for_each_index(Extents<3>{M, 3, M + 2}, [](const Extents<3>& at) {
    const auto [p, r, cell] = at;
    double sum = 0;
    for (int i = 0; i < M + 2; ++i)
      sum += double{Table::output[p][i]} * Table::filter[i][r] * Table::input[i][cell];
    CHECK(std::abs(sum - (cell == p + r ? 1 : 0)) < 1e-6);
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
  const auto tiles = [](int side, int m) { return (side + m - 1) / m * ((side + m - 1) / m); };
  for (int m = 2; m <= largest_tile; ++m) {
    const int cells = (m + 2) * (m + 2);
    lesson.says("| F({0}×{0}) | {1} | {2} | {3} | {4} |", m, cells, with_commas(cells * tiles(56, m)),
                with_commas(cells * tiles(19, m)), cells * tiles(7, m));
  }
  lesson.says("weights are {:.0f} MB", 36 * 512 * 512 * 4 / 1e6);
  lesson.says("{:.0f} MB of transformed input", 36.0 * 8 * tiles(56, 4) * 256 * 4 / 1e6);
  lesson.says("only {} tiles", tiles(19, 4));
  lesson.says("make {} blocks", 36 * 256 / 64);

  const auto& tiers = the_course().select_one("cpu_winograd").speed.value().tiers;
  lesson.says("at {}, {}, {} and {} times", tiers.at(0).at_least, tiers.at(1).at_least, tiers.at(2).at_least,
              tiers.at(3).at_least);

  std::array<int, method_count> wins{};
  double direct_logarithms = 0;
  for (const auto& [layer, seconds] : recorded_timings()) {
    const auto best =
        std::ranges::min_element(seconds, {}, [](double time) { return time > 0 ? time : HUGE_VAL; });
    ++wins.at(best - seconds.begin());
    direct_logarithms += std::log(seconds[direct] / *best);
  }
  lesson.says("fastest on {}, GEMM on {}, Winograd on {} and FFT on {}", wins[0], wins[1], wins[2], wins[3]);
  lesson.says("takes {:.2f} times as long",
              std::exp(direct_logarithms / static_cast<double>(recorded_timings().size())));
}

}  // namespace convlab::libraries_lesson_test
