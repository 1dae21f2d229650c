// The layers on which a convolution's gradients are tried.
#pragma once

#include "tests/judge/conv_check.hpp"

namespace convlab::backprop {

// One plane, in which every patch lies inside the input.
std::vector<ConvShape> plain_shapes();

// The same with strides, some of which leave the last inputs unread.
std::vector<ConvShape> strided_shapes();

// Every stride, padding and dilation.
std::vector<ConvShape> windowed_shapes(int images, int channels);

// Many channels, none of its sizes alike.
inline constexpr ConvShape large_shape{2, 5, 7, {1, 15, 12}, {1, 3, 2}, {{}, {2, 1, 2}, {1, 1, 0, 2}}};

// Tests a layer that is too large for finite differences: <gradient, array> must be <output_gradient,
// output>, where the array is the input or the filter. The output gradient is tried with no zeros, and with
// many.
std::optional<Failure> adjoint_test(const ConvCheck& check, Tensor<float, 5> Convolution::*array,
                                    const ConvShape& shape);

}  // namespace convlab::backprop
