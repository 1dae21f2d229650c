// What lowering gains, on one thread: conv_gemm on the layer set, and fft_conv on a plane as its filter
// grows, beside the same method on FFTW. Counters are milliseconds.
#include <fftw3.h>

#include <algorithm>
#include <complex>

#include "benchmarks/ratios.hpp"
#include "benchmarks/solutions.hpp"
#include "benchmarks/turns.hpp"
#include "conv/algorithm.hpp"
#include "conv/layer_set.hpp"
#include "tensor/random.hpp"
#include "tests/05_gemm/fft_tile.hpp"

namespace convlab {
namespace {

constexpr int plane_side = 512;

Ratios ratios;
Chart crossover{"One plane of 512×512", {"side of the filter", true}, {"milliseconds", true}};

// Overlap-save with square tiles, on FFTW's transforms of real data. Its plans are made beforehand.
class FftwConvolution {
 public:
  explicit FftwConvolution(int side)
      : side_(side),
        elements_({side, side}),
        spectrum_({side * (side / 2 + 1)}),
        filter_(spectrum_),
        forward_(fftwf_plan_dft_r2c_2d(side, side, elements_.data(), spectrum(), FFTW_MEASURE),
                 fftwf_destroy_plan),
        back_(fftwf_plan_dft_c2r_2d(side, side, spectrum(), elements_.data(), FFTW_MEASURE),
              fftwf_destroy_plan) {}

  void run(View<const float, 2> input, View<const float, 2> filter, View<float, 2> output) {
    transform(filter);
    std::ranges::transform(spectrum_, filter_.begin(), [&](Complex value) {
      return std::conj(value) / static_cast<float>(side_ * side_);
    });
    const int step = side_ - filter.extent(0) + 1;
    for (int p = 0; p < output.extent(0); p += step) {
      for (int q = 0; q < output.extent(1); q += step) {
        transform(corner(input, p, q, side_));
        // Written out, because std::complex's product tests for NaN, and so is never vectorised.
        std::ranges::transform(spectrum_, filter_, spectrum_.begin(), [](Complex a, Complex b) {
          return Complex(a.real() * b.real() - a.imag() * b.imag(),
                         a.real() * b.imag() + a.imag() * b.real());
        });
        fftwf_execute(back_.get());
        const View<float, 2> kept = corner(output, p, q, step);
        for (int row = 0; row < kept.extent(0); ++row)
          std::copy_n(elements_[row].data(), kept.extent(1), kept[row].data());
      }
    }
  }

 private:
  using Complex = std::complex<float>;
  using Plan = std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan)>;

  template <class T>
  static View<T, 2> corner(View<T, 2> plane, int top, int left, int side) {
    return plane.slice(0, top, std::min(plane.extent(0), top + side))
        .slice(1, left, std::min(plane.extent(1), left + side));
  }

  fftwf_complex* spectrum() { return reinterpret_cast<fftwf_complex*>(spectrum_.data()); }

  void transform(View<const float, 2> part) {
    if (part.size() < elements_.size()) std::ranges::fill(elements_, 0.0F);
    for (int row = 0; row < part.extent(0); ++row)
      std::copy_n(part[row].data(), part.extent(1), elements_[row].data());
    fftwf_execute(forward_.get());
  }

  int side_;
  Tensor<float, 2> elements_;
  Tensor<Complex, 1> spectrum_;
  Tensor<Complex, 1> filter_;
  Plan forward_;
  Plan back_;
};

// Several solutions on one problem.
struct Contest {
  explicit Contest(const ConvShape& shape)
      : problem(random_convolution(shape, false, random)), output(shape.output_extents()) {}

  void enter(const std::string& solution) {
    runners.emplace_back(
        solution, [this, convolve = load_solution(solution).function<Algorithm>("convolve")] {
          convolve(problem.input, problem.filter, problem.bias, problem.window, 1, output, {});
        });
  }

  std::map<std::string, double> run(benchmark::State& state) {
    constexpr double error_growth = 100;  // For the transforms.
    verify(runners, problem, output, error_growth);
    return take_turns(state, runners);
  }

  Random random{1};
  Convolution problem;
  Tensor<float, 5> output;
  Turns runners;
};

void time_layer(benchmark::State& state, const ConvShape& shape) {
  Contest contest(shape);
  for (const char* solution : {"conv_gemm", "conv_simd"}) contest.enter(solution);
  const auto best = contest.run(state);
  ratios.add("conv_gemm / conv_simd", best.at("conv_simd") / best.at("conv_gemm"));
}

void time_plane(benchmark::State& state, int side) {
  Contest contest({.input = {1, plane_side, plane_side}, .filter = {1, side, side}});
  for (const char* solution : {"fft_conv", "conv_simd"}) contest.enter(solution);
  // Past this, the unrolled plane is over 200 MB.
  if (side <= 15) contest.enter("conv_gemm");
  FftwConvolution fftw(gemm::tile_for(side, plane_side - side + 1));
  contest.runners.emplace_back("overlap-save on FFTW", [&] {
    fftw.run(as_plane(contest.problem.input.view()), as_plane(contest.problem.filter.view()),
             as_plane(contest.output.view()));
  });
  const auto best = contest.run(state);
  for (const auto& [name, work] : contest.runners) crossover.add(name, side, 1e3 * best.at(name));
  ratios.add("fft_conv / overlap-save on FFTW", best.at("overlap-save on FFTW") / best.at("fft_conv"));
}

}  // namespace
}  // namespace convlab

int main(int argc, char** argv) try {
  using namespace convlab;
  benchmark::Initialize(&argc, argv);
  for (const Layer& layer : layer_set) add_case("layer/" + layer.name(), 20, time_layer, layer.shape(1));
  for (const int side : {3, 5, 7, 9, 11, 13, 15, 17, 21, 31, 43})
    add_case(fmt::format("plane/filter:{}", side), side <= 15 ? 10 : 20, time_plane, side);
  benchmark::RunSpecifiedBenchmarks();
  ratios.print();
  save_plot(crossover, "crossover.svg");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
