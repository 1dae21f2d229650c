// Small real components, with which a computation that autodiff() has emitted can be run and verified.
#pragma once

#include "graph/computation.hpp"
#include "tensor/random.hpp"
#include "tests/07_backprop/finite_differences.hpp"

namespace convlab::backprop {

// affine and gain have weights. tanh needs its output, and sine its input. half needs neither.
std::vector<graph::Component> toy_components();

// A forward computation of about this many layers, that keeps to autodiff()'s rules.
graph::Computation random_forward(Random& random, int layers);

// Random weights, inputs and an output gradient, for one forward computation.
class ToyProblem {
 public:
  ToyProblem(const graph::Computation& forward, Random& random);

  // The gradient of all the weights, by finite differences in float64.
  Vector true_gradient() const;

  // The same, from running a computation that trains. Throws BadBackprop.
  Vector gradient_from(const graph::Computation& training) const;

  // The component that a weight belongs to.
  static std::string owner_of(std::size_t weight);

 private:
  Vector outputs(const Vector& weights) const;

  const graph::Computation& forward_;
  Vector weights_;
  std::vector<Tensor<float, 2>> inputs_;  // The last is the output's gradient.
};

// Thrown when a component is not given what it needs.
struct BadBackprop {
  int command = 0;
  std::string why;
};

}  // namespace convlab::backprop
