/// @file
/// A chain of layers, and where each one's weights lie in the array that holds them all.
#pragma once

#include "conv/convolution.hpp"
#include "graph/computation.hpp"
#include "tensor/random.hpp"

namespace convlab::train {

/// What a layer does.
enum class LayerKind {
  convolution,  ///< 3×3, with padding 1.
  relu,
  max_pool,  ///< 2×2.
  dense,
};

/// One layer. Its shapes are those of one example: channels, height and width.
struct Layer {
  std::string name;
  LayerKind kind = LayerKind::relu;
  Extents<3> input{};
  Extents<3> output{};
  int first_weight = 0;  ///< Its weights begin here, and its biases follow them.

  /// K×C×3×3 or K×C, or empty if there are none.
  std::vector<int> weights_shape() const;
  int weight_count() const;                 ///< Without the biases.
  int bias_count() const;                   ///< One for each output channel, if it has weights.
  ConvShape convolution(int images) const;  ///< What a convolution computes on a batch.

  auto fields() { return std::tie(name, kind, input, output, first_weight); }
};

/// A network that classifies images.
struct Model {
  std::vector<Layer> layers;

  /// The weights and biases of all the layers.
  int parameter_count() const;

  /// Each is uniform within ±1/√(the inputs of its unit), which keeps all the layers' outputs near one size.
  Tensor<float, 1> initial_weights(Random& random) const;

  /// The forward pass on this many images, a row for each, with no allocations. Component i is layer i.
  graph::Computation forward(int images) const;

  auto fields() { return std::tie(layers); }
};

/// Two poolings leave one element of this.
inline constexpr int shortest_side = 4;

/// Convolutions to 32 and 64 channels, each with ReLU and pooling; then dense layers of 128 and `classes`.
Model small_convnet(int height, int width, int classes);

}  // namespace convlab::train
