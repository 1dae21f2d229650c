// A matrix product at the speed of one core.
#include <hwy/highway.h>

#include <algorithm>

#include "05_gemm/gemm.hpp"
#include "number/ceil_div.hpp"

namespace convlab::gemm {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> floats;
using Vector = hn::Vec<decltype(floats)>;
constexpr int lanes = hn::MaxLanes(floats);

// A tile's sums, one row of a panel and one cell of A must all fit in registers: 6×4 + 4 + 1 of AVX-512's
// 32, or 6×2 + 2 + 1 of AVX2's 16.
constexpr int tile_rows = 6;
constexpr int tile_vectors = lanes == 16 ? 4 : 2;
constexpr int panel_width = tile_vectors * lanes;

// A block of B takes about half of the second cache, which is larger on chips with wider vectors.
constexpr int block_floats = lanes == 16 ? 128 << 10 : 48 << 10;
constexpr int widest_block = block_floats / 512;

constexpr int floats_in_a_line = 16;
constexpr int prefetch_distance = 32;

// Up to tile_rows of A and of C. A ragged band repeats its last row of A, and throws the spare sums away.
struct Band {
  const float* a[tile_rows];
  float* c[tile_rows];
  int depth;
};

// The micro-kernel: a band of A, times the first Vectors of each row of one panel, into C from column j.
template <int Vectors>
HWY_INLINE void multiply_tile(const Band& band, const float* panel, bool adds, int j) {
  Vector sums[tile_rows][Vectors];
#pragma GCC unroll 8
  for (int i = 0; i < tile_rows; ++i) {
    for (int v = 0; v < Vectors; ++v) sums[i][v] = hn::Zero(floats);
    // A short sum is over before C could arrive, so ask for the cells of a later tile.
    for (int ahead = 0; ahead < panel_width; ahead += floats_in_a_line)
      __builtin_prefetch(band.c[i] + j + prefetch_distance + ahead, 1);
  }

#pragma GCC unroll 2
  for (int k = 0; k < band.depth; ++k, panel += panel_width) {
    Vector b_row[Vectors];
    for (int v = 0; v < Vectors; ++v) b_row[v] = hn::Load(floats, panel + v * lanes);
#pragma GCC unroll 8
    for (int i = 0; i < tile_rows; ++i) {
      const Vector cell = hn::Set(floats, band.a[i][k]);
      for (int v = 0; v < Vectors; ++v) sums[i][v] = hn::MulAdd(cell, b_row[v], sums[i][v]);
    }
  }

#pragma GCC unroll 8
  for (int i = 0; i < tile_rows; ++i) {
    float* const cells = band.c[i] + j;
    for (int v = 0; v < Vectors; ++v) {
      if (adds) sums[i][v] = hn::Add(sums[i][v], hn::LoadU(floats, cells + v * lanes));
      hn::StoreU(sums[i][v], floats, cells + v * lanes);
    }
  }
}

// A tile that sticks out of C. Its empty vectors are skipped, and its sums go to C one by one.
template <int Vectors = tile_vectors>
void multiply_edge(Band band, const float* panel, bool adds, View<float, 2> c) {
  if constexpr (Vectors > 1) {
    if (c.extent(1) <= (Vectors - 1) * lanes) return multiply_edge<Vectors - 1>(band, panel, adds, c);
  }
  float sums[tile_rows][panel_width];
  for (int i = 0; i < tile_rows; ++i) band.c[i] = sums[i];
  multiply_tile<Vectors>(band, panel, false, 0);
  for (int i = 0; i < c.extent(0); ++i) {
    for (int j = 0; j < c.extent(1); ++j) c(i, j) = adds ? c(i, j) + sums[i][j] : sums[i][j];
  }
}

}  // namespace

void pack(View<const float, 2> b, Packed& packed) {
  const auto [depth, columns] = b.extents();
  const long panel_size = long{depth} * panel_width;
  packed.resize(ceil_div(columns, panel_width) * panel_size);
  // Row by row, so that B, which may be far away, is read in order.
  for (int k = 0; k < depth; ++k) {
    const float* const row = b[k].data();
    float* to = packed.data() + k * panel_width;
    int j = 0;
    for (; j + panel_width <= columns; j += panel_width, to += panel_size) {
      for (int v = 0; v < panel_width; v += lanes) hn::Store(hn::LoadU(floats, row + j + v), floats, to + v);
    }
    if (j < columns) std::fill(std::copy(row + j, row + columns, to), to + panel_width, 0.0F);
  }
}

void multiply_packed(View<const float, 2> a, const Packed& b, bool adds, View<float, 2> c) {
  const auto [m, n] = c.extents();
  // A few rows of A stay in the first cache while all of B streams past them from the second. They are read
  // in order where they lie, so packing them would gain nothing.
  for (int top = 0; top < m; top += tile_rows) {
    const int bottom = std::min(m, top + tile_rows);
    Band band{.depth = a.extent(1)};
    for (int i = 0; i < tile_rows; ++i) {
      band.a[i] = a[std::min(top + i, m - 1)].data();
      band.c[i] = c[std::min(top + i, m - 1)].data();
    }
    int j = 0;
    if (bottom - top == tile_rows) {
      for (; j + panel_width <= n; j += panel_width)
        multiply_tile<tile_vectors>(band, b.data() + long{j} * band.depth, adds, j);
    }
    for (; j < n; j += panel_width) {
      multiply_edge(band, b.data() + long{j} * band.depth, adds,
                    c.slice(0, top, bottom).slice(1, j, std::min(n, j + panel_width)));
    }
  }
}

void blocked_gemm(View<const float, 2> a, View<const float, 2> b, View<float, 2> c) {
  const auto [k, n] = b.extents();
  // Blocks are made even, so that none is a sliver. A narrow one can be deeper, and then C is visited less.
  const int width = ceil_div(ceil_div(n, ceil_div(n, widest_block)), panel_width) * panel_width;
  const int depth = ceil_div(k, ceil_div(k, block_floats / width));
  // It is kept between calls, since fresh memory costs a page fault for every 4 KiB.
  thread_local Packed packed;
  for (int j = 0; j < n; j += width) {
    const int j_end = std::min(n, j + width);
    for (int first = 0; first < k; first += depth) {
      const int last = std::min(k, first + depth);
      pack(b.slice(0, first, last).slice(1, j, j_end), packed);
      multiply_packed(a.slice(1, first, last), packed, first > 0, c.slice(1, j, j_end));
    }
  }
}

}  // namespace convlab::gemm
