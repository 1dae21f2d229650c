// Winograd's algorithm at the speed of the machine: blocked, in vectors and on threads.
// Lesson: chapters/08_libraries/README.md, "The ladder".
#include "08_libraries/cpu_winograd.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <cmath>

namespace convlab::libraries {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> floats;
using Vector = hn::Vec<decltype(floats)>;
constexpr int lanes = hn::MaxLanes(floats);

// The sums, one row of a panel and one cell of input must all fit in registers: 6×4 + 4 + 1 of AVX-512's 32,
// or 6×2 + 2 + 1 of AVX2's 16.
constexpr int register_tiles = 6;
constexpr int register_vectors = lanes == 16 ? 4 : 2;
constexpr int panel_width = register_vectors * lanes;

// The second cache, in floats. It is larger on chips with wider vectors.
constexpr long cache_floats = lanes == 16 ? 256 << 10 : 128 << 10;

// The multiply-adds that can be done in the time that one float takes to come from beyond that cache.
constexpr double price_of_a_fetch = 0.75 * lanes;

// Where piece i starts, when `cells` are cut in `count` pieces that are as equal as can be.
int cut(int cells, int count, int i) {
  return static_cast<int>(long{cells} * i / count);
}

// Asks for a cache line, and does not wait. The address may be past the end of its array: nothing is read.
HWY_INLINE void prefetch(const float* line) {
  __builtin_prefetch(line);
}

// Calls `use` with a number from Least to Most as a compile-time constant.
template <int Least, int Most, class Use>
HWY_INLINE void as_constant(int number, const Use& use) {
  if constexpr (Most > Least) {
    if (number < Most) return as_constant<Least, Most - 1>(number, use);
  }
  use(std::integral_constant<int, Most>{});
}

// The transforms. A lane is a channel, so a vector goes through them as one number would.

// One row of a matrix, times some vectors. Unrolling leaves no test, and no multiplication by 0 or 1.
template <int Columns>
HWY_INLINE Vector dot(const float (&row)[Columns], const Vector (&cells)[Columns]) {
  Vector sum = hn::Set(floats, -0.0F);  // Only -0 + x is x for every x, so the compiler may drop only that.
#pragma GCC unroll 8
  for (int j = 0; j < Columns; ++j) {
    if (row[j] != 0) sum = hn::Add(sum, hn::Mul(hn::Set(floats, row[j]), cells[j]));
  }
  return sum;
}

// T·X·Tᵀ, where `read(i, j)` gives X and `write(i, j, cell)` takes the result.
template <int Rows, int Columns, class Read, class Write>
HWY_INLINE void transform(const float (&matrix)[Rows][Columns], const Read& read, const Write& write) {
  Vector halfway[Rows][Columns];
#pragma GCC unroll 8
  for (int j = 0; j < Columns; ++j) {
    Vector column[Columns];
#pragma GCC unroll 8
    for (int i = 0; i < Columns; ++i) column[i] = read(i, j);
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) halfway[i][j] = dot(matrix[i], column);
  }
#pragma GCC unroll 8
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 8
    for (int j = 0; j < Rows; ++j) write(i, j, dot(matrix[j], halfway[i]));
  }
}

// Some consecutive tiles of the batch, in the transformed domain. Each cell of a tile has a matrix of its
// own, stored as blocks × tiles × 16.
struct Matrices {
  float* first;
  long stride;
  int tiles;

  float* at(int cell, int channel, int tile) const {
    return first + cell * stride + (channel / block_channels * tiles + tile) * block_channels +
           channel % block_channels;
  }
};

// A tile's image, and its top left output.
struct Corner {
  int n;
  int p;
  int q;
};

// Visits some tiles, for the channels from `begin` to `end`, a vector at a time. It goes along a plane before
// it changes plane, so that memory is met in order.
template <int M, class Visit>
HWY_INLINE void for_each_tile(int first_tile, int tiles, Extents<5> outputs, int begin, int end,
                              const Visit& visit) {
  const int down = ceil_div(outputs[2], M);
  const int across = ceil_div(outputs[3], M);
  for (int block = begin; block < end; block += block_channels) {
    Corner at{first_tile / (down * across), first_tile / across % down * M, first_tile % across * M};
    for (int tile = 0; tile < tiles; ++tile) {
      for (int channel = block; channel < block + block_channels; channel += lanes) visit(tile, channel, at);
      at.q += M;
      if (at.q >= outputs[3]) at = {at.n, at.p + M, 0};
      if (at.p >= outputs[2]) at = {at.n + 1, 0, 0};
    }
  }
}

template <int M>
HWY_FLATTEN void transform_input(Blocked<const float> input, Padding padding, Extents<5> outputs,
                                 int first_tile, Matrices to) {
  constexpr int size = M + 2;
  const int H = input.extent(2);
  const int W = input.extent(3);
  const auto transform_tile = [&](int tile, int c, Corner at) {
    const int h = at.p - padding.top;
    const int w = at.q - padding.left;
    const float* const plane = &input(at.n, c / block_channels, 0, 0, c % block_channels);
    const auto read = [&](int i, int j) {
      const float* const pixel = plane + (long{h + i} * W + w + j) * block_channels;
      if (j >= 2) prefetch(pixel + M * block_channels);  // What is new in the next tile.
      return hn::Load(floats, pixel);
    };
    const auto read_padded = [&](int i, int j) {
      return h + i >= 0 && h + i < H && w + j >= 0 && w + j < W ? read(i, j) : hn::Zero(floats);
    };
    float* const cells = to.at(0, c, tile);
    const auto write = [&](int i, int j, Vector cell) {
      hn::Store(cell, floats, cells + (i * size + j) * to.stride);
    };
    if (h >= 0 && h + size <= H && w >= 0 && w + size <= W) {
      transform(Transforms<M>::input, read, write);
    } else {
      transform(Transforms<M>::input, read_padded, write);
    }
  };
  for_each_tile<M>(first_tile, to.tiles, outputs, 0, input.extent(1) * block_channels, transform_tile);
}

template <int M>
HWY_FLATTEN void transform_output(Matrices from, View<const float, 1> bias, int begin, int end,
                                  int first_tile, Blocked<float> output) {
  const int P = output.extent(2);
  const int Q = output.extent(3);
  const auto transform_tile = [&](int tile, int k, Corner at) {
    const float* const cells = from.at(0, k - begin, tile);
    const auto read = [&](int i, int j) { return hn::Load(floats, cells + (i * (M + 2) + j) * from.stride); };
    float* const corner = &output(at.n, k / block_channels, at.p, at.q, k % block_channels);
    const Vector added = hn::LoadU(floats, &bias(k));
    const auto write = [&](int i, int j, Vector cell) {
      if (at.p + i >= P || at.q + j >= Q) return;
      float* const pixel = corner + (long{i} * Q + j) * block_channels;
      prefetch(pixel + M * block_channels);  // A store waits for its line, just as a load does.
      hn::Store(hn::Add(cell, added), floats, pixel);
    };
    transform(Transforms<M>::output, read, write);
  };
  for_each_tile<M>(first_tile, from.tiles, output.extents(), begin, end, transform_tile);
}

// The weights lie in the order of their use: cell, panel of filters, channel, filter. The last panel may be
// narrow.
int width_of_panel(int k, int padded_filters) {
  return std::min(panel_width, padded_filters - k);
}

template <int M>
HWY_FLATTEN void transform_filters(View<const float, 4> filter, AlignedFloats& weights) {
  const int K = filter.extent(0);
  const int C = filter.extent(1);
  const int padded = ceil_div(K, block_channels) * block_channels;
  const long stride = long{C} * padded;
  weights.resize((M + 2) * (M + 2) * stride);
  for (int k = 0; k < padded; k += lanes) {
    const int panel = k / panel_width * panel_width;
    for (int c = 0; c < C; ++c) {
      const auto read = [&](int r, int s) {
        float taps[lanes]{};
        for (int lane = 0; lane < std::min(lanes, K - k); ++lane) taps[lane] = filter(k + lane, c, r, s);
        return hn::LoadU(floats, taps);
      };
      float* const cells = &weights[long{panel} * C + c * width_of_panel(panel, padded) + (k - panel)];
      transform(Transforms<M>::filter, read, [&](int i, int j, Vector cell) {
        hn::Store(cell, floats, cells + (i * (M + 2) + j) * stride);
      });
    }
  }
}

// The products, where nearly all the time should go.

// A stretch of the weights that will be needed next.
struct Ahead {
  const float* first;
  long step;  // For each channel.
};

// The micro-kernel: Tiles rows of one cell's matrix, times one panel.
template <int Tiles, int Vectors>
void multiply_panel(const float* inputs, long block_stride, int C, const float* panel, Ahead ahead,
                    float* products) {
  Vector sums[Tiles][Vectors];
  for (int t = 0; t < Tiles; ++t) {
    for (int v = 0; v < Vectors; ++v) sums[t][v] = hn::Zero(floats);
  }
  for (int left = C; left > 0; left -= block_channels, inputs += block_stride) {
    const int channels = std::min(left, block_channels);
#pragma GCC unroll 2
    for (int c = 0; c < channels; ++c, panel += Vectors * lanes, ahead.first += ahead.step) {
      for (int k = 0; k < Vectors * lanes; k += block_channels) prefetch(ahead.first + k);
      Vector weights[Vectors];
      for (int v = 0; v < Vectors; ++v) weights[v] = hn::Load(floats, panel + v * lanes);
#pragma GCC unroll 8
      for (int t = 0; t < Tiles; ++t) {
        const Vector cell = hn::Set(floats, inputs[t * block_channels + c]);
        for (int v = 0; v < Vectors; ++v) sums[t][v] = hn::MulAdd(cell, weights[v], sums[t][v]);
      }
    }
  }
#pragma GCC unroll 8
  for (int t = 0; t < Tiles; ++t) {
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) {
      const int k = v * lanes;
      hn::Store(sums[t][v], floats,
                products + k / block_channels * block_stride + t * block_channels + k % block_channels);
    }
  }
}

// For each cell, its matrix of inputs times its weights for the filters from `begin` to `end`.
void multiply(Matrices inputs, const Prepared& prepared, int begin, int end, Matrices products) {
  const int C = prepared.C;
  const int padded = ceil_div(prepared.K, block_channels) * block_channels;
  const int groups = ceil_div(inputs.tiles, register_tiles);
  for (int cell = 0; cell < (prepared.tile + 2) * (prepared.tile + 2); ++cell) {
    const float* const weights = prepared.weights.data() + long{cell} * C * padded;
    for (int k = begin; k < end; k += panel_width) {
      // The first group of tiles would wait for the panel to come from memory, and the rest would leave
      // memory idle. So each group fetches its share of the next panel.
      const int next = k + panel_width < end ? k + panel_width : padded + begin;
      Ahead ahead{weights + long{next} * C, ceil_div(panel_width, groups)};
      for (int group = 0; group < groups; ++group, ahead.first += ahead.step * C) {
        const int tile = cut(inputs.tiles, groups, group);
        as_constant<1, register_tiles>(cut(inputs.tiles, groups, group + 1) - tile, [&](auto tiles) {
          as_constant<std::min(register_vectors, ceil_div(block_channels, lanes)), register_vectors>(
              width_of_panel(k, padded) / lanes, [&](auto vectors) {
                multiply_panel<tiles, vectors>(inputs.at(cell, 0, tile), inputs.tiles * block_channels, C,
                                               weights + long{k} * C, ahead,
                                               products.at(cell, k - begin, tile));
              });
        });
      }
    }
  }
}

// The choices.

int count_tiles(int m, Extents<3> outputs) {
  return outputs[0] * ceil_div(outputs[1], m) * ceil_div(outputs[2], m);
}

// In multiply-adds. A larger tile needs fewer of them, but wastes more at the edges, and has more weights to
// fetch.
double estimate_cost(int m, int C, int K, Extents<3> outputs) {
  const double cells = (m + 2) * (m + 2);
  const double tiles = count_tiles(m, outputs);
  const double weights = cells * C * K;
  // Fetching and multiplying overlap, but not wholly: the cost is between the larger of them and their sum.
  const double products = weights * std::hypot(tiles, weights < cache_floats ? 0 : price_of_a_fetch);
  const double transforms = cells * tiles * (C + K) * (m + 4);
  return products + transforms;
}

int choose_tile(int C, int K, Extents<3> outputs) {
  int best = 2;
  for (int m = 3; m <= largest_tile; ++m) {
    if (estimate_cost(m, C, K, outputs) < estimate_cost(best, C, K, outputs)) best = m;
  }
  return best;
}

// The work is cut along the tiles into runs and, if those are too few for the threads, along the filters too.
struct Plan {
  int runs;
  int shares;
};

// A thread's filters are whole panels and whole blocks.
constexpr int least_share = std::max(panel_width, block_channels);

Plan choose_plan(const Prepared& prepared, int tiles, int threads) {
  // A short run leaves room in the cache for the weights. If they can never fit, each run fetches them anew,
  // and so runs should be fewer.
  const int longest_run = std::ssize(prepared.weights) <= cache_floats ? 24 : 48;
  const int runs = ceil_div(tiles, longest_run);
  const int most_shares = ceil_div(prepared.K, least_share);
  // Threads that share a run each transform all of its input, but fetch only their own weights.
  if (runs < threads && most_shares > 1) return {runs, std::min(most_shares, ceil_div(threads, runs))};
  return {std::min(tiles, ceil_div(runs, threads) * threads), 1};
}

}  // namespace

Prepared prepare(View<const float, 4> filter, Extents<3> outputs) {
  Prepared prepared{.C = filter.extent(1), .K = filter.extent(0)};
  prepared.tile = choose_tile(prepared.C, prepared.K, outputs);
  as_constant<2, largest_tile>(prepared.tile,
                               [&](auto m) { transform_filters<m>(filter, prepared.weights); });
  return prepared;
}

void cpu_winograd(Blocked<const float> input, const Prepared& prepared, View<const float, 1> bias,
                  Padding padding, int threads, Blocked<float> output) {
  const int tiles = count_tiles(prepared.tile, {output.extent(0), output.extent(2), output.extent(3)});
  const Plan plan = choose_plan(prepared, tiles, threads);
  const int padded = output.extent(1) * block_channels;
  const int units = ceil_div(padded, least_share);
  const int cells = (prepared.tile + 2) * (prepared.tile + 2);

#pragma omp parallel for num_threads(threads) schedule(dynamic)
  for (int job = 0; job < plan.runs * plan.shares; ++job) {
    const int run = job / plan.shares;
    const int share = job % plan.shares;
    const int first_tile = cut(tiles, plan.runs, run);
    const int count = cut(tiles, plan.runs, run + 1) - first_tile;
    const int begin = cut(units, plan.shares, share) * least_share;
    const int end = std::min(padded, cut(units, plan.shares, share + 1) * least_share);

    // An odd number of cache lines apart, or the cells of a tile would all want the same set of the cache.
    const long stride =
        (long{count} * std::max(input.extent(1), ceil_div(end - begin, block_channels)) | 1) * block_channels;
    // It is kept between calls, since fresh memory costs a page fault for every 4 KiB.
    thread_local AlignedFloats room;
    if (std::ssize(room) < (cells + 1) * stride) room.resize((cells + 1) * stride);
    // Each cell's products go where the previous cell's inputs were, which are spent and still in the cache.
    const Matrices products{room.data(), stride, count};
    const Matrices inputs{room.data() + stride, stride, count};

    as_constant<2, largest_tile>(prepared.tile, [&](auto m) {
      transform_input<m>(input, padding, output.extents(), first_tile, inputs);
      multiply(inputs, prepared, begin, end, products);
      transform_output<m>(products, bias, begin, end, first_tile, output);
    });
  }
}

}  // namespace convlab::libraries
