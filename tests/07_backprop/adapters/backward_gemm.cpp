#include "07_backprop/backprop.hpp"
#include "conv/im2col.hpp"
#include "remote/adapter.hpp"
#include "remote/two_callers.hpp"
#include "tests/07_backprop/checked_gemm.hpp"

namespace convlab::backprop {

long counted_data(View<const float, 4> output_gradient, View<const float, 4> filter, Window window,
                  bool spoils, View<float, 4> input_gradient) {
  gemm_calls = 0;
  gemm_spoils_products = spoils;
  backward_data_gemm(output_gradient, filter, window, checked_gemm, input_gradient);
  return gemm_calls;
}

long counted_filter(View<const float, 4> input, View<const float, 4> output_gradient, Window window,
                    bool spoils, View<float, 4> filter_gradient, View<float, 1> bias_gradient) {
  gemm_calls = 0;
  gemm_spoils_products = spoils;
  backward_filter_gemm(input, output_gradient, window, checked_im2col, checked_gemm, filter_gradient,
                       bias_gradient);
  return gemm_calls;
}

bool two_callers_of_data() {
  gemm_spoils_products = false;
  return keeps_callers_apart([](float value) {
    const Tensor<float, 4> output_gradient({1, 2, 4, 4}, value);
    const Tensor<float, 4> filter({2, 2, 3, 3}, value);
    Tensor<float, 4> input_gradient({1, 2, 6, 6});
    backward_data_gemm(output_gradient, filter, {}, checked_gemm, input_gradient);
    return input_gradient;
  });
}

bool two_callers_of_filter() {
  gemm_spoils_products = false;
  return keeps_callers_apart([](float value) {
    const Tensor<float, 4> input({1, 2, 6, 6}, value);
    const Tensor<float, 4> output_gradient({1, 2, 4, 4}, value);
    Tensor<float, 4> filter_gradient({2, 2, 3, 3});
    Tensor<float, 1> bias_gradient(Extents<1>{2});
    backward_filter_gemm(input, output_gradient, {}, checked_im2col, checked_gemm, filter_gradient,
                         bias_gradient);
    return filter_gradient;
  });
}

CONVLAB_ADAPTER(OFFER(col2im), OFFER(two_callers_of_data), OFFER(two_callers_of_filter),
                offer("backward_data_gemm", counted_data), offer("backward_filter_gemm", counted_filter))

}  // namespace convlab::backprop
