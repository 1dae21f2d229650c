// Both gradients as matrix products.
#include <algorithm>

#include "07_backprop/backprop.hpp"

namespace convlab::backprop {
namespace {

// The first axis stays, and the others become one.
template <class T, std::size_t Rank>
View<T, 2> as_matrix(View<T, Rank> array) {
  return {array.data(), {array.extent(0), static_cast<int>(array[0].size())}};
}

float sum_of(View<const float, 1> row) {
  const float* cells = row.data();
  const int count = row.extent(0);
  float sum = 0;
  // This allows the compiler to add in another order, and so to use vectors.
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; ++i) sum += cells[i];
  return sum;
}

}  // namespace

void col2im(View<const float, 2> columns, Extents<2> filter, Window window, Extents<2> output,
            View<float, 3> image) {
  const auto [C, H, W] = image.extents();
  const auto [R, S] = filter;
  const auto [P, Q] = output;
  std::fill_n(image.data(), image.size(), 0.0F);
  for (int tap = 0; tap < C * R * S; ++tap) {
    const int c = tap / (R * S);
    const int r = tap / S % R;
    const int s = tap % S;
    // The outputs from `first` up to `end` found this tap inside the image, whatever their row.
    const int left = s * window.cols.dilation - window.cols.pad_before;
    const int step = window.cols.stride;
    int first = 0;
    int end = Q;
    while (first < end && left + first * step < 0) ++first;
    while (first < end && left + (end - 1) * step >= W) --end;

    for (int p = 0; p < P; ++p) {
      const int h = p * window.rows.stride - window.rows.pad_before + r * window.rows.dilation;
      if (h < 0 || h >= H) continue;
      // im2col copied a cell to many places, so it collects from them all.
      for (int q = first; q < end; ++q) image(c, h, left + q * step) += columns(tap, p * Q + q);
    }
  }
}

void backward_data_gemm(View<const float, 4> output_gradient, View<const float, 4> filter, Window window,
                        Gemm gemm, View<float, 4> input_gradient) {
  const auto [K, C, R, S] = filter.extents();
  const auto [N, planes, P, Q] = output_gradient.extents();
  Tensor<float, 2> columns_gradient({C * R * S, P * Q});
  for (int n = 0; n < N; ++n) {
    gemm(as_matrix(filter).transposed(), as_matrix(output_gradient[n]), false, columns_gradient);
    col2im(columns_gradient, {R, S}, window, {P, Q}, input_gradient[n]);
  }
}

void backward_filter_gemm(View<const float, 4> input, View<const float, 4> output_gradient, Window window,
                          Unroll unroll, Gemm gemm, View<float, 4> filter_gradient,
                          View<float, 1> bias_gradient) {
  const auto [K, C, R, S] = filter_gradient.extents();
  const auto [N, planes, P, Q] = output_gradient.extents();
  Tensor<float, 2> columns({C * R * S, P * Q});
  std::fill_n(bias_gradient.data(), K, 0.0F);
  for (int n = 0; n < N; ++n) {
    const View<const float, 2> gradients = as_matrix(output_gradient[n]);
    unroll(input[n], {R, S}, window, {P, Q}, columns);
    // The first image sets the sum, and the others add to it.
    gemm(gradients, columns.view().transposed(), n > 0, as_matrix(filter_gradient));
    for (int k = 0; k < K; ++k) bias_gradient(k) += sum_of(gradients[k]);
  }
}

}  // namespace convlab::backprop
