/// @file
/// What a check asks of one call of a CUDA exercise, and what it learns.
#pragma once

#include "sim/inspection.hpp"
#include "tensor/view.hpp"

namespace convlab {

/// How to make the call.
struct RunOptions {
  sim::Sabotage sabotage;  ///< A GPU ignores it.
  bool is_timed = false;
};

/// The time of something that a timed call is compared with.
struct PeerTime {
  std::string name;
  double seconds = 0;

  auto fields() { return std::tie(name, seconds); }
};

/// How it went.
struct DeviceRun {
  bool is_simulated = false;
  sim::Inspection seen;              ///< Empty on a GPU.
  std::vector<sim::Author> authors;  ///< Of each word of the last output. Empty on a GPU.
  std::string error;                 ///< The name of the error that CUDA was left with, if any.
  std::string returned;              ///< The name of the one that the function returned, if any.
  double seconds = 0;                ///< Of a timed call, by the GPU's events.
  std::vector<PeerTime> peers;       ///< Of a timed call.

  auto fields() { return std::tie(is_simulated, seen, authors, error, returned, seconds, peers); }
};

/// What the adapter of a CUDA convolution offers. The arrays are those of a Convolution.
using ConvKernel = DeviceRun(View<const float, 5> input, View<const float, 5> filter, View<float, 5> output,
                             RunOptions options);

}  // namespace convlab
