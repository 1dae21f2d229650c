// A sparse product that keeps its sums in registers.
// The plain answer loads and stores a row of the output for every weight. This version computes a strip of 32
// columns at a time, so the sums stay in registers, and it packs each strip, so the inputs stay in the cache.
// The lesson's plot times this file. The cost is a copy, and extra code for the last columns.

// For Intel's processors, g++ would put the weights of a row in a vector's lanes, and gather their inputs one
// by one. That is eight times slower. This leaves it to vectorise the unrolled loop over the columns.
#pragma GCC optimize("no-tree-loop-vectorize")

#include <algorithm>

#include "05_gemm/sparse.hpp"

namespace convlab::gemm {
namespace {

// One weight is used for this many outputs. Their sums still fit in a few vector registers.
constexpr int strip = 32;

// The width is a constant, so that the compiler vectorises the loop over j.
template <int Width, Weights Matrix>
void multiply_strip(const Matrix& filters, View<const Real, 2> columns, int first, View<Real, 2> output) {
  // The weights select scattered rows. A packed strip occupies a few pages of memory, not one for each row.
  thread_local std::vector<Real, CacheLineAllocator<Real>> packed;
  packed.resize(columns.extent(0) * std::size_t{Width});
  Real* const rows = packed.data();
  for (long tap = 0; tap < columns.extent(0); ++tap)
    std::copy_n(&columns(tap, first), Width, rows + tap * Width);

  for (int k = 0; k < output.extent(0); ++k) {
    Real sums[Width] = {};
    filters.for_each_in_row(k, [&](int tap, Real weight) {
      const Real* inputs = rows + long{tap} * Width;
#pragma GCC unroll 32
      for (int j = 0; j < Width; ++j) sums[j] += weight * inputs[j];
    });
    std::copy_n(sums, Width, &output(k, first));
  }
}

}  // namespace

Csr compress(View<const Real, 2> dense) {
  Csr csr{.starts = {0}};
  for (int row = 0; row < dense.extent(0); ++row) {
    for (int column = 0; column < dense.extent(1); ++column) {
      if (static_cast<float>(dense(row, column)) == 0) continue;
      csr.columns.push_back(column);
      csr.weights.push_back(dense(row, column));
    }
    // The end of this row is the start of the next row.
    csr.starts.push_back(static_cast<int>(csr.columns.size()));
  }
  return csr;
}

template <Weights Matrix>
void multiply(const Matrix& filters, View<const Real, 2> columns, View<Real, 2> output) {
  // All the filters read the same strip, so it stays in the cache. Narrower strips cover the last columns.
  const int n = output.extent(1);
  int first = 0;
  for (; first + strip <= n; first += strip) multiply_strip<strip>(filters, columns, first, output);
  for (; first + 8 <= n; first += 8) multiply_strip<8>(filters, columns, first, output);
  for (; first < n; ++first) multiply_strip<1>(filters, columns, first, output);
}

// The check calls these three instantiations.
template void multiply(const Dense&, View<const Real, 2>, View<Real, 2>);
template void multiply(const Dictionary&, View<const Real, 2>, View<Real, 2>);
template void multiply(const Csr&, View<const Real, 2>, View<Real, 2>);

}  // namespace convlab::gemm
