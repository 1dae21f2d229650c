/// @file
/// What goes into a network, and what comes of it.
#pragma once

#include "train/model.hpp"

namespace convlab::train {

/// How a network is to be run.
struct Plan {
  Model model;
  graph::Computation computation;  ///< Both passes, for one thread's share of a batch.
  std::vector<long> offsets;       ///< Of its matrices in an arena.
  int threads = 1;

  auto fields() { return std::tie(model, computation, offsets, threads); }
};

/// Some examples.
struct Batch {
  Tensor<float, 2> images;  ///< A row for each.
  Tensor<int, 1> labels;

  auto fields() { return std::tie(images, labels); }
};

/// The seconds that one layer took.
struct LayerTime {
  double forwards = 0;
  double backwards = 0;
};

/// How a batch went.
struct Outcome {
  double loss = 0;               ///< The mean.
  std::vector<int> guesses;      ///< For each example, the class with the largest logit.
  std::vector<LayerTime> times;  ///< For each layer and then the loss: the mean of the threads'.
  std::string trouble;           ///< Why the run cannot go on, as a sentence.

  auto fields() { return std::tie(loss, guesses, times, trouble); }
};

}  // namespace convlab::train
