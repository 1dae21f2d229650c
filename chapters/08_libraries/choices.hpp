/// @file
/// The contracts of `tuner` and `choose`: choosing by trial, and choosing by prediction.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "tensor/fault.hpp"

namespace convlab::libraries {

/// For each setting of a kernel, its possible values, from the least. There are at most 5,000 variants.
using Space = std::vector<std::vector<int>>;

/// One of those values for each setting.
using Variant = std::vector<int>;

/// What came of building and running a variant.
struct Trial {
  bool has_run = false;  ///< If it has not, the other members mean nothing.
  double seconds = 0;
  double error = 0;  ///< Of its outputs. It may be NaN.
};

/// Searches for the fastest variant that runs and is right.
///
/// With 60 trials among a thousand variants, it must on average find 92% of the best speed.
///
/// @param space          the values that each of a variant's settings may take
/// @param attempt        builds and times a variant, which takes seconds
/// @param budget         the most calls of `attempt`
/// @param largest_error  a variant is right if its error is at most this
/// @return the fastest right variant that was tried, or nothing if none was
std::optional<Variant> tune(const Space& space, const std::function<Trial(Variant)>& attempt, int budget,
                            double largest_error);

/// The ways to do a layer: `conv_simd`, `conv_gemm`, `cpu_winograd` and `fft_conv`.
enum Method { direct, gemm, winograd, fft, method_count };

/// A layer with stride 1, of N images, C channels and K filters of R×S, with outputs of P×Q.
struct LayerSize {
  int N;
  int C;
  int K;
  int P;
  int Q;
  int R;
  int S;
};

/// How long one machine took over a layer, on one thread.
struct Timing {
  LayerSize layer;
  /// By Method, or 0 for no timing: Winograd takes only 3×3, and FFT is hopeless with many channels.
  std::array<double, method_count> seconds;
};

/// Numbers that mean whatever you like.
using CostModel = std::vector<double>;

/// Learns a machine from about a hundred timings.
CostModel fit(const std::vector<Timing>& timings);

/// The candidate that should be fastest for a layer. There is at least one.
///
/// On layers that fit() has not seen, the choices may take 1.08 times the best time, as a geometric mean.
Method choose(const CostModel& model, LayerSize layer, const std::vector<Method>& candidates);

}  // namespace convlab::libraries
