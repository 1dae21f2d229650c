// The gradients of a convolution's weights. Lesson: chapters/07_backprop/README.md, "Back to the filter".
#include "07_backprop/backprop.hpp"

namespace convlab::backprop {

void backward_filter(View<const float, 4> input, View<const float, 4> output_gradient, Window window,
                     int groups, View<float, 4> filter_gradient, View<float, 1> bias_gradient) {
  // TODO: a tap takes part in every output of its filter, in every image. So does the bias.
  todo();
}

}  // namespace convlab::backprop
