// The gradient of a convolution's input. Lesson: chapters/07_backprop/README.md, "Back to the input".
#include "07_backprop/backprop.hpp"

namespace convlab::backprop {

void backward_data(View<const float, 4> output_gradient, View<const float, 4> filter, Window window,
                   int groups, View<float, 4> input_gradient) {
  // TODO: wherever the forward pass did output += input * tap, the input's cell is owed tap times the
  //       output's gradient.
  todo();
}

}  // namespace convlab::backprop
