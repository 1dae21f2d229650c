/// @file
/// OpenBLAS's matrix product, on views.
#pragma once

#include <cblas.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "tensor/tensor.hpp"

/// @cond
// These make OpenBLAS choose its kernels again. A build of it for a single processor has neither.
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit();
extern "C" [[gnu::weak]] void gotoblas_dynamic_init();
/// @endcond

namespace convlab {

/// Gives OpenBLAS one thread, and kernels that suit the processor. Call it before the first product.
///
/// An OpenBLAS that is older than the processor may choose its SSE3 kernels, named Prescott. Those are
/// several times slower, so any ratio to them would flatter our code.
inline void set_up_openblas() {
  [[maybe_unused]] static const bool is_done = [] {
    openblas_set_num_threads(1);
#ifdef __x86_64__
    if (std::string_view(openblas_get_corename()) == "Prescott" && gotoblas_dynamic_init != nullptr &&
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
      setenv("OPENBLAS_CORETYPE", __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell", 1);
      gotoblas_dynamic_quit();
      gotoblas_dynamic_init();
    }
#endif
    return true;
  }();
}

/// Whether BLAS can take a matrix as row-major: its rows have no gaps, and do not overlap.
inline bool is_row_major(View<const float, 2> matrix) {
  const auto [rows, columns] = matrix.extents();
  return (columns == 1 || matrix.strides()[1] == 1) && (rows == 1 || matrix.strides()[0] >= columns);
}

/// Sets C to A·B or adds that to it, on one thread. A transposed view is free; a stranger one is copied.
inline void openblas_multiply(View<const float, 2> a, View<const float, 2> b, bool adds, View<float, 2> c) {
  set_up_openblas();
  using Dense = Tensor<float, 2>;
  const auto is_strange = [](auto matrix) {
    return !is_row_major(matrix) && !is_row_major(matrix.transposed());
  };
  if (is_strange(a)) return openblas_multiply(Dense::copy_of(a), b, adds, c);
  if (is_strange(b)) return openblas_multiply(a, Dense::copy_of(b), adds, c);
  if (!is_row_major(c)) {
    Dense product = Dense::copy_of(c);
    openblas_multiply(a, b, adds, product);
    return copy_elements(product.view(), c);
  }
  const auto form = [](auto matrix) { return is_row_major(matrix) ? CblasNoTrans : CblasTrans; };
  const auto ld = [](View<const float, 2> matrix) {
    if (!is_row_major(matrix)) matrix = matrix.transposed();
    return static_cast<int>(std::max<long>(matrix.strides()[0], matrix.extent(1)));
  };
  cblas_sgemm(CblasRowMajor, form(a), form(b), c.extent(0), c.extent(1), a.extent(1), 1, a.data(), ld(a),
              b.data(), ld(b), adds ? 1 : 0, c.data(), ld(c));
}

/// Sets C to A·B.
inline void openblas_gemm(View<const float, 2> a, View<const float, 2> b, View<float, 2> c) {
  openblas_multiply(a, b, false, c);
}

}  // namespace convlab
