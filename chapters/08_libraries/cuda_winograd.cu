// Winograd's algorithm on a GPU, for small batches.
// Lesson: chapters/08_libraries/README.md, "Small batches on a GPU".
#include "08_libraries/cuda_winograd.hpp"

namespace convlab::libraries {

void cuda_winograd(const float* input, const float* weights, const float* bias, DeviceLayer layer,
                   float* workspace, float* output) {
  // TODO: three kernels. Transform the input into the workspace, do all 36 matrix products in one
  //       launch, and transform the sums, adding the bias and applying the ReLU on the way out.
  todo();
}

}  // namespace convlab::libraries
