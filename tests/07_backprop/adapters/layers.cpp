#include "07_backprop/backprop.hpp"
#include "remote/adapter.hpp"
#include "tests/07_backprop/checked_gemm.hpp"

namespace convlab::backprop {

void dense_with_gemm(View<const float, 2> input, View<const float, 2> weights, View<const float, 1> bias,
                     View<float, 2> output) {
  dense(input, weights, bias, checked_gemm, output);
}

void dense_backward_with_gemm(View<const float, 2> input, View<const float, 2> weights,
                              View<const float, 2> output_gradient, View<float, 2> input_gradient,
                              View<float, 2> weights_gradient, View<float, 1> bias_gradient) {
  dense_backward(input, weights, output_gradient, checked_gemm, input_gradient, weights_gradient,
                 bias_gradient);
}

void relu_in_place(View<float, 1> elements) {
  relu(elements, elements);
}

void relu_backward_in_place(View<const float, 1> output, View<float, 1> gradient) {
  relu_backward(output, gradient, gradient);
}

CONVLAB_ADAPTER(offer("dense", dense_with_gemm), offer("dense_backward", dense_backward_with_gemm),
                OFFER(relu), offer("relu", relu_in_place), OFFER(relu_backward),
                offer("relu_backward", relu_backward_in_place), OFFER(max_pool), OFFER(max_pool_backward),
                OFFER(softmax_loss), OFFER(softmax_loss_backward))

}  // namespace convlab::backprop
