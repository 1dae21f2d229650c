#include "train/model.hpp"

#include <cmath>

namespace convlab::train {
namespace {

constexpr int filter_side = 3;

int elements_of(const Extents<3>& extents) {
  return static_cast<int>(element_count(extents));
}

graph::Component component_of(const Layer& layer) {
  // A ReLU's output tells as much as its input, so it can write over that.
  const bool is_relu = layer.kind == LayerKind::relu;
  return {.name = layer.name,
          .forward = {.may_work_in_place = is_relu},
          .backward = {.may_work_in_place = is_relu},
          .needs_whole_rows = true,
          .has_weights = layer.weight_count() > 0,
          .needs_input = !is_relu,
          .needs_output = is_relu};
}

}  // namespace

std::vector<int> Layer::weights_shape() const {
  if (kind == LayerKind::convolution) return {output[0], input[0], filter_side, filter_side};
  if (kind == LayerKind::dense) return {output[0], elements_of(input)};
  return {};
}

int Layer::weight_count() const {
  int count = bias_count() > 0 ? 1 : 0;
  for (const int extent : weights_shape()) count *= extent;
  return count;
}

int Layer::bias_count() const {
  return weights_shape().empty() ? 0 : output[0];
}

ConvShape Layer::convolution(int images) const {
  constexpr Axis same{.pad_before = 1, .pad_after = 1};
  return {images,          input[0], output[0], {1, input[1], input[2]}, {1, filter_side, filter_side},
          {{}, same, same}};
}

int Model::parameter_count() const {
  return layers.empty()
             ? 0
             : layers.back().first_weight + layers.back().weight_count() + layers.back().bias_count();
}

Tensor<float, 1> Model::initial_weights(Random& random) const {
  Tensor<float, 1> weights = random.tensor<1>({parameter_count()});
  for (const Layer& layer : layers) {
    const int units = layer.bias_count();
    if (units == 0) continue;
    const int inputs = layer.weight_count() / units;
    for (int i = 0; i < (inputs + 1) * units; ++i)
      weights(layer.first_weight + i) /= std::sqrt(static_cast<float>(inputs));
  }
  return weights;
}

graph::Computation Model::forward(int images) const {
  using graph::Kind;
  graph::Computation computation;
  graph::Submatrix latest = computation.add_matrix(images, elements_of(layers.front().input));
  computation.commands.push_back({.kind = Kind::input, .target = latest, .label = "images"});
  for (const Layer& layer : layers) {
    const graph::Submatrix output = computation.add_matrix(images, elements_of(layer.output));
    computation.commands.push_back({.kind = Kind::propagate,
                                    .target = output,
                                    .sources = {latest},
                                    .component = static_cast<int>(computation.components.size())});
    computation.components.push_back(component_of(layer));
    latest = output;
  }
  computation.commands.push_back({.kind = Kind::output, .sources = {latest}, .label = "logits"});
  return computation;
}

Model small_convnet(int height, int width, int classes) {
  Model model;
  Extents<3> shape{1, height, width};
  const auto add = [&](const std::string& name, LayerKind kind, Extents<3> output) {
    model.layers.push_back({name, kind, shape, output, model.parameter_count()});
    shape = output;
  };
  for (const int stage : {1, 2}) {
    const std::string number = std::to_string(stage);
    add("conv" + number, LayerKind::convolution, {32 * stage, shape[1], shape[2]});
    add("relu" + number, LayerKind::relu, shape);
    add("pool" + number, LayerKind::max_pool, {shape[0], shape[1] / 2, shape[2] / 2});
  }
  add("dense1", LayerKind::dense, {128, 1, 1});
  add("relu3", LayerKind::relu, shape);
  add("dense2", LayerKind::dense, {classes, 1, 1});
  return model;
}

}  // namespace convlab::train
