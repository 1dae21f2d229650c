#include "07_backprop/backprop.hpp"
#include "07_backprop/checked_gemm.hpp"
#include "conv/unroll.hpp"
#include "remote/adapter.hpp"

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
  backward_filter_gemm(input, output_gradient, window, checked_unroll, checked_gemm, filter_gradient,
                       bias_gradient);
  return gemm_calls;
}

CONVLAB_ADAPTER(OFFER(col2im), offer("backward_data_gemm", counted_data),
                offer("backward_filter_gemm", counted_filter))

}  // namespace convlab::backprop
