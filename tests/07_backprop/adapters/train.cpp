#include "07_backprop/train.hpp"
#include "remote/adapter.hpp"
#include "tests/07_backprop/evaluation.hpp"

namespace convlab::backprop {

// Views cannot cross in a callback, so the check's objective takes and gives copies.
float train_remotely(Schedule schedule, int epoch, const std::vector<int>& order,
                     const RemoteObjective& evaluate, View<float, 1> weights, View<float, 1> velocity) {
  const auto objective = [&](const std::vector<int>& examples, View<const float, 1> at,
                             View<float, 1> gradient) {
    if (at.extents() != weights.extents() || gradient.extents() != weights.extents())
      raise_fault(FaultKind::misuse, "The objective needs all the weights, and a gradient of the same size.");
    if (gradient.data() == weights.data() || gradient.data() == velocity.data())
      raise_fault(FaultKind::misuse,
                  "The objective overwrites the gradient, so that needs a Tensor of its own.");
    const Evaluation result = evaluate(examples, Tensor<float, 1>::copy_of(at));
    copy_elements(result.gradient.view(), gradient);
    return result.loss;
  };
  return train_epoch(schedule, epoch, order, objective, weights, velocity);
}

CONVLAB_ADAPTER(offer("train_epoch", train_remotely))

}  // namespace convlab::backprop
