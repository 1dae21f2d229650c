// Both gradients as matrix products. Lesson: chapters/07_backprop/README.md, "Backwards through GEMM".
#include "07_backprop/backprop.hpp"

namespace convlab::backprop {

void col2im(View<const float, 2> columns, Extents<2> filter, Window window, Extents<2> output,
            View<float, 3> image) {
  // TODO: im2col's loops, with the data going the other way.
  todo();
}

void backward_data_gemm(View<const float, 4> output_gradient, View<const float, 4> filter, Window window,
                        Gemm gemm, View<float, 4> input_gradient) {
  // TODO: for each image, make the gradient of the unrolled matrix, and fold it. To see the filters as a
  //       matrix, write View<const float, 2>(filter.data(), {K, C * R * S}).
  todo();
}

void backward_filter_gemm(View<const float, 4> input, View<const float, 4> output_gradient, Window window,
                          Unroll unroll, Gemm gemm, View<float, 4> filter_gradient,
                          View<float, 1> bias_gradient) {
  // TODO: unroll each image, and add its product with the output's gradient to those of the others.
  todo();
}

}  // namespace convlab::backprop
