/// @file
/// The contract of chapter 7's training loop.
#pragma once

#include <functional>
#include <vector>

#include "tensor/view.hpp"
#include "train/schedule.hpp"

namespace convlab::backprop {

using train::Schedule;

/// Runs a network both ways on some examples. It sets `gradient` to that of their mean loss, and returns that
/// loss. The weights of all the layers lie in one array.
using Objective = std::function<float(const std::vector<int>& examples, View<const float, 1> weights,
                                      View<float, 1> gradient)>;

/// One epoch of stochastic gradient descent with momentum.
///
/// It cuts `order` into batches, of which the last may be short, and takes one step for each:
///
///     velocity = momentum * velocity + gradient
///     weights -= rate * velocity
///
/// Number the steps of the **whole run** from t = 0, and let there be T of them. The rate of step t is
/// `schedule.rate` times $(1 + \cos(\pi t / T)) / 2$.
///
/// @param schedule  The settings of the run.
/// @param epoch     Which epoch this is, from 0.
/// @param order     Every example once, shuffled.
/// @param objective The network.
/// @param weights   As the last epoch left them.
/// @param velocity  The same. It is 0 at the start of a run.
/// @return The mean loss of the epoch's examples.
float train_epoch(Schedule schedule, int epoch, const std::vector<int>& order, const Objective& objective,
                  View<float, 1> weights, View<float, 1> velocity);

}  // namespace convlab::backprop
