/// @file
/// oneDNN's backward passes, with which chapter 7's solutions are compared.
#pragma once

#include <tuple>

#include "conv/window.hpp"
#include "tensor/tensor.hpp"

namespace convlab {

/// The three gradients of a layer.
struct LayerGradients {
  Tensor<float, 4> input;
  Tensor<float, 4> filter;
  Tensor<float, 1> bias;

  auto fields() { return std::tie(input, filter, bias); }
};

/// Takes dense NCHW arrays, as chapter 7's exercises do.
LayerGradients onednn_gradients(View<const float, 4> input, View<const float, 4> filter,
                                View<const float, 4> output_gradient, Window window, int groups);

}  // namespace convlab
