// Winograd's algorithm at the speed of the machine: blocked, in vectors and on threads.
// Lesson: chapters/08_libraries/README.md, "The ladder".
#include <hwy/highway.h>

#include "08_libraries/cpu_winograd.hpp"

namespace convlab::libraries {

Prepared prepare(View<const float, 4> filter, Extents<3> outputs) {
  // TODO: choose a tile size, and keep G·g·Gᵀ of every filter and channel, in the order in which you
  //       will read them. Transforms<4> has the matrices of F(4, 3).
  todo();
}

void cpu_winograd(Blocked<const float> input, const Prepared& prepared, View<const float, 1> bias,
                  Padding padding, int threads, Blocked<float> output) {
  // TODO: for a few tiles at a time, transform the input, do one matrix product for each cell of a
  //       tile, and transform the sums. Get it right with plain loops, and then climb.
  todo();
}

}  // namespace convlab::libraries
