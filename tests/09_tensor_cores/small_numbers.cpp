#include "tests/09_tensor_cores/small_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace convlab::tensor_cores {
namespace {

void transpose_in_place(Tensor<float, 5>& array, int rows, int columns) {
  const auto copy = Tensor<float, 2>::copy_of(View<float, 2>(array.data(), {rows, columns}).transposed(0, 1));
  std::ranges::copy(copy, array.begin());
}

std::vector<Mistake> product_mistakes() {
  const auto depth_of = [](const Convolution& problem) { return problem.filter.extent(1); };
  const auto keeping = [=](std::string diagnosis, const std::function<bool(int k, int depth)>& is_kept) {
    return mistake(std::move(diagnosis), [=](Convolution& problem) {
      for (long i = 0; i < problem.filter.size(); ++i) {
        if (!is_kept(static_cast<int>(i % depth_of(problem)), depth_of(problem)))
          problem.filter.data()[i] = 0;
      }
    });
  };
  std::vector<Mistake> mistakes{
      mistake(
          "Each tile of B is transposed. B is stored column by column, so its fragment must be col_major.",
          [=](Convolution& problem) {
            transpose_in_place(problem.input, depth_of(problem), problem.input.extent(4));
          }),
      mistake("Each tile of A is transposed. A is stored row by row, so its fragment must be row_major.",
              [=](Convolution& problem) {
                transpose_in_place(problem.filter, problem.filter.extent(0), depth_of(problem));
              }),
      {"Each tile of C is transposed. Store it with mem_row_major.",
       [](const Convolution& problem, const Extents<5>& extents) {
         Expected expected = oracle(problem, extents);
         for (std::vector<double>* numbers : {&expected.values, &expected.limits}) {
           const auto copy = Tensor<double, 2>::copy_of(
               View<double, 2>(numbers->data(), {extents[1], extents[4]}).transposed(0, 1));
           numbers->assign(copy.begin(), copy.end());
         }
         return expected;
       }}};
  for (const int step : {16, 32}) {
    mistakes.push_back(keeping(
        "Only the last step along the depth counts. The accumulator must be set to 0 once, before the loop.",
        [=](int k, int depth) { return k / step == (depth - 1) / step; }));
    mistakes.push_back(
        keeping("The last, short step along the depth is left out. Round the number of steps up.",
                [=](int k, int depth) { return k < depth / step * step; }));
  }
  mistakes.push_back(half_sums());
  return mistakes;
}

}  // namespace

void round_to_halves(Convolution& problem) {
  for (Tensor<float, 5>* array : {&problem.input, &problem.filter}) {
    for (float& value : *array) value = std::round(value * 1024) / 1024;
  }
}

// A half has 11 bits, and its smallest step is 2⁻²⁴.
void round_output(const Convolution& /*problem*/, double& value, double& limit) {
  limit += std::max((std::abs(value) + limit) * 0x1p-11, 0x1p-25);
}

void name_axes(Failure& failure, const std::vector<float>& /*actual*/, const Expected& /*expected*/) {
  failure.summary += ". The indices are (n, k, p, q)";
}

Mistake half_sums() {
  return {.diagnosis =
              "The values are close, but the products or the sums are rounded to half. Keep both in float, "
              "and round only the output.",
          .results = [](const Convolution& problem, const Extents<5>& extents) {
            Expected near = oracle(problem, extents);
            const double largest =
                std::abs(std::ranges::max(near.values, {}, [](double value) { return std::abs(value); }));
            for (double& limit : near.limits) limit += 0.01 * largest;
            return std::vector{near};
          }};
}

std::vector<ConvShape> widened(std::vector<ConvShape> shapes, int channels, int filters) {
  for (ConvShape& shape : shapes) {
    shape.C *= channels;
    shape.K *= filters;
  }
  return shapes;
}

ConvShape product_shape(int rows, int columns, int depth) {
  return {1, depth, rows, {1, 1, columns}};
}

KernelCheck product_check(const char* function, int step) {
  const auto call = [=](const Convolution& problem, View<float, 5> output, RunOptions options) {
    const ConvShape shape = problem.shape();
    return Student<ProductCall>{function}({problem.filter.data(), {shape.K, shape.C}},
                                          {problem.input.data(), {shape.C, shape.input[2]}},
                                          {output.data(), {shape.K, shape.input[2]}}, step, options);
  };
  const ConvCheck values{.dimensions = 1,
                         .label =
                             [=](const ConvShape& shape) {
                               return fmt::format("{} rows, {} columns, depth {}{}", shape.K, shape.input[2],
                                                  shape.C, step > 0 ? fmt::format(", step {}", step) : "");
                             },
                         .result_extents =
                             [](const ConvShape& shape) {
                               return std::vector{shape.K, shape.input[2]};
                             },
                         .prepare = round_to_halves,
                         .mistakes = product_mistakes()};
  return {.student = call,
          .has_host_code = false,
          .values = finished_by(values, [](const Convolution& /*problem*/, double& /*value*/, double& limit) {
            limit *= tensor_core_growth;
          })};
}

Means tensor_cores() {
  return {sim::Tally::tensor_instructions, "the tensor cores",
          "Make the products with wmma::mma_sync or with mma_m16n8k16."};
}

Budget shared_bytes(long limit, const std::string& advice) {
  return [=](const DeviceRun& run, Work /*work*/) -> std::optional<Failure> {
    for (const sim::LaunchCost& launch : run.seen.report.launches) {
      if (launch.shared_bytes > limit)
        return over_budget(fmt::format("a block has {} bytes of shared memory. The budget is {}.",
                                       launch.shared_bytes, limit),
                           advice);
    }
    return std::nullopt;
  };
}

Budget large_tiles() {
  // A step loads 64 + 64 halves for 64 × 64 multiply-adds. The rest is for a bias for each output.
  constexpr double words = 1.25 * 64 / (64 * 64);
  return words_per_multiply_add(
      sim::global_load, words,
      "Let a block make at least 64×64 outputs, and load each element of its tiles once.");
}

Budget overlapped(double share) {
  return [=](const DeviceRun& run, Work /*work*/) -> std::optional<Failure> {
    using enum sim::Tally;
    const sim::Counters total = total_counts(run);
    const auto plain_bytes = [](const sim::Counters& counters) {
      return std::max(counters.traffic[sim::global_load].bytes - counters[async_bytes], 0L);
    };
    long plain = 0;
    for (const sim::KernelCost& kernel : run.seen.report.kernels) {
      for (const sim::LineCost& line : kernel.lines) plain += plain_bytes(line.counters);
    }
    // A bias for each output may be loaded plainly. The tiles of either matrix are far more.
    if (4 * plain > total[async_bytes]) {
      return over_budget(
          "this line loads from global memory into registers, and so the warp must wait for it.",
          "Copy the tiles of both matrices with cp_async.", costliest_line(run, plain_bytes).place);
    }
    const double actual =
        static_cast<double>(total[overlapped_bytes]) / static_cast<double>(total[async_bytes]);
    if (actual >= share) return std::nullopt;
    const auto waited_for = [](const sim::Counters& counters) {
      return counters[async_bytes] - counters[overlapped_bytes];
    };
    return over_budget(fmt::format("only {:.0f}% of the copied bytes are in flight while their warp uses the "
                                   "tensor cores. The budget is at least {:.0f}%.",
                                   100 * actual, 100 * share),
                       "The warp waits for these copies before it has multiplied anything. Start the copies "
                       "for a later step first, then "
                       "multiply this step, and leave the newest groups in flight when you wait.",
                       costliest_line(run, waited_for).place);
  };
}

}  // namespace convlab::tensor_cores
