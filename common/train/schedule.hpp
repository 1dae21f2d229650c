/// @file
/// The settings of a training run.
#pragma once

/// Training a network of real layers on several threads.
namespace convlab::train {

/// How stochastic gradient descent is to go.
struct Schedule {
  int epochs = 5;         ///< Passes over the examples.
  int batch = 64;         ///< Examples in a step.
  float rate = 0.03F;     ///< The first step's learning rate.
  float momentum = 0.9F;  ///< The share of the velocity that a step keeps.
};

}  // namespace convlab::train
