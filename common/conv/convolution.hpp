/// @file
/// Any convolution of the course, in one form: five axes, with size 1 in those that it does not use.
#pragma once

#include "conv/window.hpp"
#include "tensor/tensor.hpp"

namespace convlab {

class Random;

/// The sizes of a convolution.
struct ConvShape {
  int N = 1;                   ///< Images.
  int C = 1;                   ///< Input channels.
  int K = 1;                   ///< Filters.
  Extents<3> input{1, 1, 1};   ///< D, H, W.
  Extents<3> filter{1, 1, 1};  ///< T, R, S.
  Window3 window;
  int groups = 1;

  /// N, C, D, H, W.
  Extents<5> input_extents() const { return {N, C, input[0], input[1], input[2]}; }

  /// K, C / groups, T, R, S.
  Extents<5> filter_extents() const { return {K, C / groups, filter[0], filter[1], filter[2]}; }

  /// N, K, O, P, Q. An axis along which the filter never fits has size 0.
  Extents<5> output_extents() const;

  /// The products in one output's sum.
  long taps() const { return C / groups * element_count(filter); }

  /// The floating-point operations of the direct method: a multiplication and an addition for each tap.
  double operations() const;

  /// Operations for each byte, if the input, the filters and the output each cross the memory bus once.
  double intensity() const;
};

/// A convolution with its data.
struct Convolution {
  Tensor<float, 5> input;   ///< N, C, D, H, W.
  Tensor<float, 5> filter;  ///< K, C / groups, T, R, S.
  Tensor<float, 1> bias;    ///< K.
  Window3 window;
  int groups = 1;
  Tensor<float, 5> output_gradient;  ///< N, K, O, P, Q. It is empty unless the layer is to go backwards.

  /// The sizes of these arrays.
  ConvShape shape() const;
};

/// A convolution of that shape, with data in [-1, 1).
Convolution random_convolution(const ConvShape& shape, bool with_bias, Random& random);

/// How many places a filter has along an axis, found by sliding it until it sticks out.
int count_positions(int input_size, int filter_size, Axis axis);

/// A five-axis array of planes, without its axis of depth.
template <class T>
View<T, 4> as_layer(View<T, 5> array) {
  return array.pick(2, 0);
}

/// The first volume of a five-axis array.
template <class T>
View<T, 3> as_volume(View<T, 5> array) {
  return array[0][0];
}

/// The first plane of a five-axis array.
template <class T>
View<T, 2> as_plane(View<T, 5> array) {
  return array[0][0][0];
}

}  // namespace convlab
