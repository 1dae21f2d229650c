/// @file
/// The layers that speed is measured on.
#pragma once

#include <array>
#include <string>

#include "compat/members.hpp"
#include "conv/convolution.hpp"

namespace convlab {

/// A 3×3 layer of a well-known network, with stride 1, padding 1 and as many filters as channels.
struct Layer {
  const char* network;
  int channels;
  int size;  ///< The height and the width.

  /// Its sizes, for a batch of images.
  ConvShape shape(int batch) const {
    constexpr Axis padded{.pad_before = 1, .pad_after = 1};
    return {batch, channels, channels, {1, size, size}, {1, 3, 3}, {.rows = padded, .cols = padded}};
  }

  /// The matrix product that it becomes by im2col of one image, as a layer of 1×1 filters.
  ConvShape as_gemm() const { return {1, 9 * channels, channels, {1, size, size}}; }
  CONVLAB_FORMER_METHOD(unrolled, as_gemm)

  /// As "resnet_64x56".
  std::string name() const {
    return std::string(network) + "_" + std::to_string(channels) + "x" + std::to_string(size);
  }
};

/// From image classifiers and from the Go and chess engines Leela Zero and lc0.
inline constexpr std::array<Layer, 7> layer_set{{
    {"resnet", 64, 56},
    {"resnet", 128, 28},
    {"resnet", 256, 14},
    {"resnet", 512, 7},
    {"vgg", 256, 56},
    {"leela", 256, 19},
    {"lc0", 256, 8},
}};

}  // namespace convlab
