// Turns the files and options of `run conv` into a convolution, or says which numbers disagree.
#pragma once

#include <string>
#include <vector>

#include "conv/convolution.hpp"

namespace convlab {

struct ConvOptions {
  std::string algorithm;
  std::string input;
  std::string weights;
  std::string filter;
  std::string bias;
  std::string output;
  std::vector<int> stride;
  std::vector<int> pad;
  std::vector<int> dilation;
  int groups = 1;
  int threads = 0;  // 0 for every core.
};

struct ConvRequest {
  ConvShape shape;
  int dimensions = 0;            // Spatial axes.
  std::vector<int> input_shape;  // As the user knows them.
  std::vector<int> filter_shape;
  std::vector<int> output_shape;
  bool wants_magnitude = false;  // The two filters are gradients.
};

// Reads only the files' headers, so that a refusal is quick. Throws InputError.
ConvRequest plan_request(const ConvOptions& options);

// Reads the data. `alpha` gets a picture's, if it has one.
Convolution load_request(const ConvOptions& options, const ConvShape& shape, Tensor<float, 2>& alpha);

}  // namespace convlab
