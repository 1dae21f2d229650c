// The tuned layer, which chooses a tile size for each layer.
// It adds F(2×2) to F(6×6) and a cost model that picks among them, micro-kernels for the leftover tiles,
// prefetching in the transforms, and threads that can share one run. This is the file that is compared with
// oneDNN. Its templates make it harder to read, and its stages cannot be checked one at a time.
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

// The accumulators, one row of weights and one broadcast input must fit in the vector registers: 6×4 + 4 + 1
// of the 32 in AVX-512 and NEON, or 6×2 + 2 + 1 of the 16 in AVX2.
constexpr int register_tiles = 6;
constexpr int register_vectors = vector_registers == 32 ? 4 : 2;
constexpr int panel_width = register_vectors * lanes;
static_assert(block_channels % lanes == 0, "a vector must not cross from one block of channels to the next");

// The last panel may be narrower than the others, but the filters are padded to whole blocks.
constexpr int fewest_vectors = std::min(register_vectors, block_channels / lanes);

// `#pragma GCC unroll` needs a literal number, which must be at least the number of iterations.
static_assert(largest_tile + 2 <= 8 && register_tiles <= 8 && register_vectors <= 4);

// The size of L2, in floats. We assume 1 MiB on a processor with AVX-512, and 512 KiB on any other.
constexpr long l2_floats = lanes == 16 ? 256 << 10 : 128 << 10;

// The multiply-adds that can be done in the time that one float takes to come from beyond L2. This was
// measured with AVX2 and with AVX-512. For narrower vectors it is a guess.
constexpr double price_of_a_fetch = lanes >= 8 ? 12 : 6;

// Where part i starts, when `total` items are divided into `parts` parts of nearly equal size.
int part_start(int total, int parts, int i) {
  return static_cast<int>(long{total} * i / parts);
}

// Asks for a cache line, and does not wait. The address may be past the end of its array: nothing is read.
HWY_INLINE void prefetch(const float* line) {
  __builtin_prefetch(line);
}

// Calls `use` with `number` as a compile-time constant. The number must be from Least to Most.
template <int Least, int Most, class Use>
HWY_INLINE void as_constant(int number, const Use& use) {
  if constexpr (Most > Least) {
    if (number < Most) return as_constant<Least, Most - 1>(number, use);
  }
  use(std::integral_constant<int, Most>{});
}

// The transforms. Each lane holds one channel, so a vector is transformed in the same way as a single number.

// Once the loops are unrolled, the compiler knows `row`, and removes the test and each multiplication by 1.
template <int Columns>
HWY_INLINE Vector dot(const float (&row)[Columns], const Vector (&elements)[Columns]) {
  Vector sum = hn::Set(floats, -0.0F);  // The compiler may remove an addition of -0, but not one of +0.
#pragma GCC unroll 8
  for (int j = 0; j < Columns; ++j) {
    if (row[j] != 0) sum = hn::Add(sum, hn::Mul(hn::Set(floats, row[j]), elements[j]));
  }
  return sum;
}

// Computes matrix·X·matrixᵀ. `read(i, j)` returns an element of X, and `write(i, j, value)` stores a result.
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

// A run of transformed tiles, or of their products. Each position has its own matrix, which is stored as
// blocks × tiles × 16. The matrices are `stride` floats apart.
struct Matrices {
  float* first;
  long stride;
  int tiles;

  float* at(int position, int channel, int tile) const {
    return first + position * stride + (channel / block_channels * tiles + tile) * block_channels +
           channel % block_channels;
  }
};

// A tile's image, and its top left output.
struct Corner {
  int n;
  int p;
  int q;
};

// Visits a run of tiles, for the channels from `begin` to `end`, one vector at a time. It visits all the
// tiles of one block of channels before the next block, so that memory is accessed in order.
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
      if (j >= 2) prefetch(pixel + M * block_channels);  // The next tile shares the other columns.
      return hn::Load(floats, pixel);
    };
    const auto read_padded = [&](int i, int j) {
      return h + i >= 0 && h + i < H && w + j >= 0 && w + j < W ? read(i, j) : hn::Zero(floats);
    };
    float* const first = to.at(0, c, tile);
    const auto write = [&](int i, int j, Vector value) {
      hn::Store(value, floats, first + (i * size + j) * to.stride);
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
HWY_FLATTEN void transform_output(Matrices from, Epilogue epilogue, int begin, int end, int first_tile,
                                  Blocked<float> output) {
  const int P = output.extent(2);
  const int Q = output.extent(3);
  const Vector low = hn::Set(floats, epilogue.clip.low);
  const Vector high = hn::Set(floats, epilogue.clip.high);
  const auto transform_tile = [&](int tile, int k, Corner at) {
    const float* const first = from.at(0, k - begin, tile);
    const auto read = [&](int i, int j) { return hn::Load(floats, first + (i * (M + 2) + j) * from.stride); };
    float* const corner = &output(at.n, k / block_channels, at.p, at.q, k % block_channels);
    const Vector added = hn::LoadU(floats, epilogue.bias + k);
    const auto write = [&](int i, int j, Vector value) {
      if (at.p + i >= P || at.q + j >= Q) return;
      float* const pixel = corner + (long{i} * Q + j) * block_channels;
      prefetch(pixel + M * block_channels);  // A store waits for its line, just as a load does.
      value = hn::Add(value, added);
      if (epilogue.residual != nullptr) {
        const float* const residual = epilogue.residual + (pixel - output.data());
        prefetch(residual + M * block_channels);
        value = hn::Add(value, hn::Load(floats, residual));
      }
      hn::Store(hn::Min(high, hn::Max(low, value)), floats, pixel);
    };
    transform(Transforms<M>::output, read, write);
  };
  for_each_tile<M>(first_tile, from.tiles, output.extents(), begin, end, transform_tile);
}

// The weights are stored in the order in which they are read: by position, panel of filters, channel and
// filter. The last panel may be narrower than the others.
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
      float* const first = &weights[long{panel} * C + c * width_of_panel(panel, padded) + (k - panel)];
      transform(Transforms<M>::filter, read, [&](int i, int j, Vector value) {
        hn::Store(value, floats, first + (i * (M + 2) + j) * stride);
      });
    }
  }
}

// The products, where nearly all the time should go.

// The part of the next panel that one call of the micro-kernel prefetches.
struct Ahead {
  const float* first;
  long step;  // The number of floats to advance for each channel.
};

// The micro-kernel: Tiles rows of one position's matrix, times one panel.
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
        const Vector input = hn::Set(floats, inputs[t * block_channels + c]);
        for (int v = 0; v < Vectors; ++v) sums[t][v] = hn::MulAdd(input, weights[v], sums[t][v]);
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

// Calls the version of the micro-kernel that has `tiles` × `vectors` accumulators.
template <class... Arguments>
HWY_INLINE void call_micro_kernel(int tiles, int vectors, Arguments... arguments) {
  as_constant<1, register_tiles>(tiles, [&](auto constant_tiles) {
    as_constant<fewest_vectors, register_vectors>(vectors, [&](auto constant_vectors) {
      multiply_panel<constant_tiles, constant_vectors>(arguments...);
    });
  });
}

// For each position, multiplies its matrix of inputs by its weights, for the filters from `begin` to `end`.
void multiply(Matrices inputs, const Prepared& prepared, int begin, int end, Matrices products) {
  const int C = prepared.C;
  const int padded = ceil_div(prepared.K, block_channels) * block_channels;
  const int groups = ceil_div(inputs.tiles, register_tiles);
  const long block_stride = inputs.tiles * block_channels;
  for (int position = 0; position < (prepared.tile + 2) * (prepared.tile + 2); ++position) {
    const float* const weights = prepared.weights.data() + long{position} * C * padded;
    for (int k = begin; k < end; k += panel_width) {
      const float* const panel = weights + long{k} * C;
      const int vectors = width_of_panel(k, padded) / lanes;
      // Without prefetching, the first group of tiles would wait for the panel, and memory would be idle
      // during the other groups. So each group prefetches its share of the next panel. After this position's
      // last panel comes the next position's first panel.
      const int next = k + panel_width < end ? k + panel_width : padded + begin;
      Ahead ahead{weights + long{next} * C, ceil_div(panel_width, groups)};
      for (int group = 0; group < groups; ++group, ahead.first += ahead.step * C) {
        const int tile = part_start(inputs.tiles, groups, group);
        const int tiles = part_start(inputs.tiles, groups, group + 1) - tile;
        call_micro_kernel(tiles, vectors, inputs.at(position, 0, tile), block_stride, C, panel, ahead,
                          products.at(position, k - begin, tile));
      }
    }
  }
}

// The choice of a tile size, and the division of the work.

int count_tiles(int m, Extents<3> outputs) {
  return outputs[0] * ceil_div(outputs[1], m) * ceil_div(outputs[2], m);
}

// The cost is in multiply-adds. A larger tile needs fewer of them, but wastes more at the edges of the image,
// and has more weights to fetch.
double estimate_cost(int m, int C, int K, Extents<3> outputs) {
  const double positions = (m + 2) * (m + 2);
  const double tiles = count_tiles(m, outputs);
  const double weights = positions * C * K;
  // Fetching and multiplying overlap only in part, so the cost is between the larger of the two and their
  // sum. hypot() gives such a value.
  const double products = weights * std::hypot(tiles, weights < l2_floats ? 0 : price_of_a_fetch);
  // Transforming an element costs roughly m + 4 multiply-adds, including its load and its store.
  const double transforms = positions * tiles * (C + K) * (m + 4);
  return products + transforms;
}

int choose_tile(int C, int K, Extents<3> outputs) {
  int best = 2;
  for (int m = 3; m <= largest_tile; ++m) {
    if (estimate_cost(m, C, K, outputs) < estimate_cost(best, C, K, outputs)) best = m;
  }
  return best;
}

// The tiles are divided into runs. If there are fewer runs than threads, the filters are divided into shares
// too.
struct Plan {
  int runs;
  int shares;
};

// A thread's filters are whole panels and whole blocks.
constexpr int least_share = std::max(panel_width, block_channels);

Plan choose_plan(const Prepared& prepared, int tiles, int threads) {
  // A short run leaves room in L2 for the weights. If the weights are too large for L2, each run fetches them
  // again, so fewer and longer runs are better.
  const int longest_run = std::ssize(prepared.weights) <= l2_floats ? 4 * register_tiles : 8 * register_tiles;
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
  cpu_winograd_fused(input, prepared, {.bias = bias.data()}, padding, threads, output);
}

void cpu_winograd_fused(Blocked<const float> input, const Prepared& prepared, const Epilogue& epilogue,
                        Padding padding, int threads, Blocked<float> output) {
  const int tiles = count_tiles(prepared.tile, {output.extent(0), output.extent(2), output.extent(3)});
  const Plan plan = choose_plan(prepared, tiles, threads);
  const int padded = output.extent(1) * block_channels;
  const int units = ceil_div(padded, least_share);
  const int positions = (prepared.tile + 2) * (prepared.tile + 2);

#pragma omp parallel for num_threads(threads) schedule(static)
  for (int job = 0; job < plan.runs * plan.shares; ++job) {
    const int run = job / plan.shares;
    const int share = job % plan.shares;
    const int first_tile = part_start(tiles, plan.runs, run);
    const int count = part_start(tiles, plan.runs, run + 1) - first_tile;
    const int begin = part_start(units, plan.shares, share) * least_share;
    const int end = std::min(padded, part_start(units, plan.shares, share + 1) * least_share);

    // The matrices are an odd number of cache lines apart, so that a tile's elements fall in different cache
    // sets.
    const int blocks = std::max(input.extent(1), ceil_div(end - begin, block_channels));
    const long stride = (long{count} * blocks | 1) * block_channels;
    // The workspace is kept between calls, because new memory costs a page fault for every 4 KiB.
    thread_local AlignedFloats workspace;
    if (std::ssize(workspace) < (positions + 1) * stride) workspace.resize((positions + 1) * stride);
    // Each position's products overwrite the previous position's inputs, which are no longer needed and are
    // still in the cache.
    const Matrices products{workspace.data(), stride, count};
    const Matrices inputs{workspace.data() + stride, stride, count};

    as_constant<2, largest_tile>(prepared.tile, [&](auto m) {
      transform_input<m>(input, padding, output.extents(), first_tile, inputs);
      multiply(inputs, prepared, begin, end, products);
      transform_output<m>(products, epilogue, begin, end, first_tile, output);
    });
  }
}

}  // namespace convlab::libraries
