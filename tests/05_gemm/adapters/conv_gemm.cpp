#include <cmath>

#include "05_gemm/gemm.hpp"
#include "conv/algorithm.hpp"
#include "conv/im2col.hpp"
#include "peers/openblas.hpp"
#include "tests/05_gemm/gemm_calls.hpp"

namespace convlab::gemm {

// Null unless the student's im2col passes, and was built into this module.
// NOLINTNEXTLINE(readability-redundant-declaration): this one makes it weak.
[[gnu::weak]] void im2col(View<const float, 3> image, Extents<2> filter, Window window, Extents<2> output,
                          View<float, 2> columns);

namespace {

GemmCalls record;
bool spoils_products = false;
const float* filters = nullptr;

void require(bool holds, const std::string& problem) {
  if (!holds) raise_fault(FaultKind::misuse, problem.c_str());
}

void require_leading(const char* name, int ld, const char* size, int rows) {
  require(
      ld >= rows,
      std::string("sgemm is given ") + name + " = " + std::to_string(ld) + " and " + size + " = " +
          std::to_string(rows) +
          ". A leading dimension is the distance between columns, so it cannot be less than their height.");
}

void checked_sgemm(int m, int n, int k, const float* a, int lda, const float* b, int ldb, float beta,
                   float* c, int ldc) {
  require(a != filters,
          "sgemm is given the filters as A. It is column-major, so it sees each of your matrices transposed, "
          "and (A·B)ᵀ is Bᵀ·Aᵀ: the columns come first.");
  require_leading("lda", lda, "m", m);
  require_leading("ldb", ldb, "k", k);
  require_leading("ldc", ldc, "m", m);
  record.add(long{m} * n * k);
  for (long j = 0; j < n; ++j) {
    for (long i = 0; i < m; ++i) {
      float sum = spoils_products ? NAN : beta == 0 ? 0 : beta * c[i + j * ldc];
      for (long step = 0; step < k; ++step) sum += a[i + step * lda] * b[step + j * ldb];
      c[i + j * ldc] = sum;
    }
  }
}

GemmCalls recorded(View<const float, 4> input, View<const float, 4> filter, View<const float, 1> bias,
                   Window window, bool spoils, View<float, 4> output) {
  record = {};
  spoils_products = spoils;
  filters = filter.data();
  conv_gemm(input, filter, bias, window, {checked_im2col, checked_sgemm}, output);
  return record;
}

constexpr auto as_algorithm = [](const auto& call) {
  set_up_openblas();
  const auto sgemm = [](auto m, auto n, auto k, auto a, auto lda, auto b, auto ldb, auto beta, auto c,
                        auto ldc) {
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, lda, b, ldb, beta, c, ldc);
  };
  conv_gemm(as_layer(call.input), as_layer(call.filter), call.bias, {call.window.rows, call.window.cols},
            {im2col != nullptr ? im2col : reference_im2col, sgemm}, as_layer(call.output));
};

}  // namespace

CONVLAB_ADAPTER(offer("conv_gemm", recorded), offer_algorithm(as_algorithm))

}  // namespace convlab::gemm
