/// @file
/// oneDNN's convolutions, the peers of chapters 1 and 8.
#pragma once

#include <memory>

#include "conv/convolution.hpp"

namespace convlab {

/// The ways to ask oneDNN for a convolution. It picks a kernel for Winograd's algorithm by what the result is
/// for.
enum class OneDnnMethod { direct, winograd_for_inference, winograd_for_training };

/// Those that this version offers for a shape on this processor. The first is the direct one.
std::vector<OneDnnMethod> onednn_methods(const ConvShape& shape, int threads);

/// One 2D convolution, set up as an application would: the filters are repacked once, beforehand.
class OneDnnConvolution {
 public:
  OneDnnConvolution(const ConvShape& shape, View<const float, 5> filter, View<const float, 1> bias,
                    int threads, OneDnnMethod method = OneDnnMethod::direct);
  OneDnnConvolution(const OneDnnConvolution&) = delete;
  OneDnnConvolution& operator=(const OneDnnConvolution&) = delete;
  ~OneDnnConvolution();

  /// Takes and gives dense NCHW, so it includes the changes to and from the layout that oneDNN prefers.
  void run(View<const float, 5> input, View<float, 5> output);

  /// Convolves the last input again, with no change of layout.
  void repeat();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace convlab
