// The backward pass, written by a program. Lesson: chapters/07_backprop/README.md, "Letting a program do it".
#include "07_backprop/autodiff.hpp"

namespace convlab::backprop {

using graph::Command, graph::Computation, graph::Kind, graph::Submatrix;

Computation autodiff(const Computation& forward) {
  // TODO: copy `forward`, and give each matrix that needs one a second matrix for its gradient. Then go
  //       through the commands from last to first, and append the adjoint of each.
  todo();
}

}  // namespace convlab::backprop
