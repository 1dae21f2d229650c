// A matrix product in shared tiles. Lesson: chapters/05_gemm/README.md, "On a GPU".
#include "05_gemm/device_gemm.hpp"

namespace convlab::gemm {
namespace {

constexpr int side = 16;  // Of a block, and of its tiles.

__global__ void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  // TODO: the block makes one tile of C. It walks along k, and at each step loads a tile of A and one of B.
  //       Any of the three may stick out of its matrix.
  todo();
}

}  // namespace

void shared_gemm(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  const dim3 grid(ceil_div(c.columns, side), ceil_div(c.rows, side));
  multiply<<<grid, dim3(side, side)>>>(a, b, c);
}

}  // namespace convlab::gemm
