// The training loop. Lesson: chapters/07_backprop/README.md, "Learning".
#include "07_backprop/train.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tensor/tensor.hpp"

namespace convlab::backprop {

float train_epoch(Schedule schedule, int epoch, const std::vector<int>& order, const Objective& objective,
                  View<float, 1> weights, View<float, 1> velocity) {
  // TODO: for each batch, ask the objective for a gradient, into a Tensor of your own. Then take a step.
  todo();
}

}  // namespace convlab::backprop
