// The objective of train_epoch(), as it crosses between the check and the adapter.
#pragma once

#include <functional>
#include <tuple>

#include "tensor/tensor.hpp"

namespace convlab::backprop {

struct Evaluation {
  float loss = 0;
  Tensor<float, 1> gradient;

  auto fields() { return std::tie(loss, gradient); }
};

using RemoteObjective =
    std::function<Evaluation(const std::vector<int>& examples, const Tensor<float, 1>& weights)>;

}  // namespace convlab::backprop
