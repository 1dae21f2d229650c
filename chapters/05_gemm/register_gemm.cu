// A matrix product in register tiles. Lesson: chapters/05_gemm/README.md, "Register tiles".
#include "05_gemm/device_gemm.hpp"

namespace convlab::gemm {
namespace {

constexpr int side = 64;   // Of a block's tile of C.
constexpr int depth = 16;  // The steps along k that shared memory holds.
constexpr int own = 4;     // The side of a thread's tile of C.

__global__ void multiply(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  // TODO: as shared_gemm, but each thread sums own × own outputs. At each k it reads its cells of A as one
  //       float4, and those of B as another. Store A's tile transposed to make them neighbours, and
  //       declare both tiles __align__(16).
  todo();
}

}  // namespace

void register_gemm(Matrix<const float> a, Matrix<const float> b, Matrix<float> c) {
  const dim3 grid(ceil_div(c.columns, side), ceil_div(c.rows, side));
  multiply<<<grid, dim3(side / own, side / own)>>>(a, b, c);
}

}  // namespace convlab::gemm
