// The other layers of a network, both ways. Lesson: chapters/07_backprop/README.md, "Four small layers".
#include <algorithm>
#include <cmath>

#include "07_backprop/backprop.hpp"

namespace convlab::backprop {

void dense(View<const float, 2> input, View<const float, 2> weights, View<const float, 1> bias, Gemm gemm,
           View<float, 2> output) {
  // TODO: the bias, and one matrix product.
  todo();
}

void dense_backward(View<const float, 2> input, View<const float, 2> weights,
                    View<const float, 2> output_gradient, Gemm gemm, View<float, 2> input_gradient,
                    View<float, 2> weights_gradient, View<float, 1> bias_gradient) {
  // TODO: two matrix products, and a sum.
  todo();
}

void relu(View<const float, 1> input, View<float, 1> output) {
  // TODO: keep what is positive.
  todo();
}

void relu_backward(View<const float, 1> output, View<const float, 1> output_gradient,
                   View<float, 1> input_gradient) {
  // TODO: let the gradient through where the value got through.
  todo();
}

void max_pool(View<const float, 3> input, View<float, 3> output) {
  // TODO: the largest of each block of four.
  todo();
}

void max_pool_backward(View<const float, 3> input, View<const float, 3> output_gradient,
                       View<float, 3> input_gradient) {
  // TODO: one cell of each block gets that block's gradient. Every other cell gets 0.
  todo();
}

float softmax_loss(View<const float, 2> logits, View<const int, 1> labels) {
  // TODO: take care that no exponential overflows, and that you never take the logarithm of 0.
  todo();
}

void softmax_loss_backward(View<const float, 2> logits, View<const int, 1> labels,
                           View<float, 2> logits_gradient) {
  // TODO: the lesson derives it for one row. The loss is a mean of the rows.
  todo();
}

}  // namespace convlab::backprop
