#include "train/replica.hpp"

#include <algorithm>
#include <cmath>

#include "tensor/timer.hpp"

namespace convlab::train {
namespace {

using graph::Command, graph::Kind;

// The first rows of a matrix with no gaps, in the shape that each kind of layer takes.
template <class T>
struct Rows {
  T* data;
  int count;
  Extents<3> shape;

  int elements() const { return static_cast<int>(element_count(shape)); }
  View<T, 4> images() const { return {data, {count, shape[0], shape[1], shape[2]}}; }
  View<T, 3> planes() const { return {data, {count * shape[0], shape[1], shape[2]}}; }
  View<T, 2> matrix() const { return {data, {count, elements()}}; }
  View<T, 1> flat() const { return {data, {count * elements()}}; }
};

// One layer's part of all the weights, or of their gradient.
template <class T>
struct Parameters {
  const Layer& layer;
  T* all;

  Rows<T> rows(Extents<3> shape) const { return {all + layer.first_weight, layer.bias_count(), shape}; }
  View<T, 4> filters() const {
    return rows({layer.input[0], layer.weights_shape()[2], layer.weights_shape()[3]}).images();
  }
  View<T, 2> matrix() const { return rows(layer.input).matrix(); }
  View<T, 1> bias() const { return {all + layer.first_weight + layer.weight_count(), {layer.bias_count()}}; }
  View<T, 1> both() const { return {all + layer.first_weight, {layer.weight_count() + layer.bias_count()}}; }
};

Window window_of(const Layer& layer) {
  const Window3 window = layer.convolution(1).window;
  return {window.rows, window.cols};
}

// "NaN", "an infinity", or nothing.
std::string non_finite_in(View<const float, 1> elements) {
  const float* end = elements.data() + elements.size();
  if (std::any_of(elements.data(), end, [](float element) { return std::isnan(element); })) return "NaN";
  return std::any_of(elements.data(), end, [](float element) { return std::isinf(element); }) ? "an infinity"
                                                                                              : "";
}

}  // namespace

Replica::Replica(const Plan& plan, const Operations& operations)
    : plan_(plan),
      operations_(operations),
      executor_(plan.computation, *this, plan.offsets),
      gradient_({plan.model.parameter_count()}) {}

void Replica::begin(const Share& share) {
  share_ = share;
  logits_ = {};
  outcome_ = {.times = std::vector<LayerTime>(plan_.model.layers.size() + 1)};
  executor_.restart();
}

void Replica::run(const Share& share) {
  begin(share);
  for (const Command& command : plan_.computation.commands) {
    executor_.step(command);
    if (command.kind == Kind::output && !share.goes_backwards) return;
  }
}

std::optional<Origin> Replica::first_non_finite(const Share& share) {
  for (const Layer& layer : plan_.model.layers) {
    const std::string found = non_finite_in(Parameters<const float>{layer, share.weights.data()}.both());
    if (!found.empty())
      return Origin{0, "The last step left " + found + " in the weights of " + layer.name + "."};
  }
  begin(share);
  int time = 0;
  for (const Command& command : plan_.computation.commands) {
    executor_.step(command);
    ++time;
    std::string found;
    if (command.kind == Kind::output) {
      const auto loss = static_cast<float>(outcome_.loss);
      found = non_finite_in({&loss, {1}});
    } else if ((command.calls() || command.kind == Kind::input) && !command.target.is_empty()) {
      found = non_finite_in(
          {executor_.view(command.target).data(), {share.labels.extent(0) * command.target.cols.size()}});
    }
    const Layer& layer = plan_.model.layers[command.component];
    if (found.empty() && command.updates_model)
      found = non_finite_in(Parameters<const float>{layer, gradient_.data()}.both());
    if (found.empty()) continue;
    const bool is_forwards = command.kind == Kind::propagate || command.kind == Kind::output;
    return Origin{time, "The first layer to produce " + found + " is " +
                            (command.calls() ? layer.name : "the softmax loss") +
                            (is_forwards ? ", going forwards." : ", going backwards.")};
  }
  return std::nullopt;
}

void Replica::input(const Command& /*command*/, Target target) {
  const Target rows = target.slice(0, 0, share_.labels.extent(0));
  if (logits_.size() == 0) {
    std::copy_n(share_.images.data(), rows.size(), rows.data());
    return;
  }
  const Timer timer;
  operations_.loss_backward(logits_, share_.labels, rows);
  outcome_.times.back().backwards += timer.seconds();
}

void Replica::output(const Command& /*command*/, Source source) {
  const Timer timer;
  logits_ = source.slice(0, 0, share_.labels.extent(0));
  outcome_.loss = operations_.loss(logits_, share_.labels);
  for (int n = 0; n < logits_.extent(0); ++n) {
    const float* row = logits_[n].data();
    outcome_.guesses.push_back(static_cast<int>(std::max_element(row, row + logits_.extent(1)) - row));
  }
  outcome_.times.back().forwards += timer.seconds();
}

void Replica::propagate(const Command& command, Source input, Target output) {
  const Timer timer;
  const Layer& layer = plan_.model.layers[command.component];
  const Parameters<const float> weights{layer, share_.weights.data()};
  const Rows<const float> in{input.data(), share_.labels.extent(0), layer.input};
  const Rows<float> out{output.data(), in.count, layer.output};
  switch (layer.kind) {
    case LayerKind::convolution:
      operations_.convolve(in.images(), weights.filters(), weights.bias(), window_of(layer), out.images());
      break;
    case LayerKind::relu:
      operations_.relu(in.flat(), out.flat());
      break;
    case LayerKind::max_pool:
      operations_.max_pool(in.planes(), out.planes());
      break;
    case LayerKind::dense:
      operations_.dense(in.matrix(), weights.matrix(), weights.bias(), out.matrix());
      break;
  }
  outcome_.times[command.component].forwards += timer.seconds();
}

void Replica::backprop(const Command& command, Source input, Source output, Source output_gradient,
                       Target input_gradient) {
  const Timer timer;
  const Layer& layer = plan_.model.layers[command.component];
  const Parameters<const float> weights{layer, share_.weights.data()};
  const Parameters<float> gradients{layer, gradient_.data()};
  const Rows<const float> in{input.data(), share_.labels.extent(0), layer.input};
  const Rows<const float> out{output.data(), in.count, layer.output};
  const Rows<const float> from{output_gradient.data(), in.count, layer.output};
  const Rows<float> to{input_gradient.data(), in.count, layer.input};
  switch (layer.kind) {
    case LayerKind::convolution:
      operations_.backward_filter(in.images(), from.images(), window_of(layer), gradients.filters(),
                                  gradients.bias());
      if (!command.target.is_empty())
        operations_.backward_data(from.images(), weights.filters(), window_of(layer), to.images());
      break;
    case LayerKind::relu:
      operations_.relu_backward(out.flat(), from.flat(), to.flat());
      break;
    case LayerKind::max_pool:
      operations_.max_pool_backward(in.planes(), from.planes(), to.planes());
      break;
    case LayerKind::dense:
      operations_.dense_backward(in.matrix(), weights.matrix(), from.matrix(), to.matrix(),
                                 gradients.matrix(), gradients.bias());
      break;
  }
  outcome_.times[command.component].backwards += timer.seconds();
}

}  // namespace convlab::train
