/// @file
/// The contract of `cpu_winograd`: a 3×3 layer, faster than the vendor's.
#pragma once

#include <vector>

#include "08_libraries/transforms.hpp"
#include "conv/window.hpp"
#include "number/ceil_div.hpp"
#include "tensor/tensor.hpp"

/// Chapter 8: the term project.
namespace convlab::libraries {

/// The channels that lie side by side in memory. Sixteen floats are one cache line.
inline constexpr int block_channels = 16;

/// Images in blocks of channels, N × ceil_div(C, 16) × H × W × 16, dense and aligned to 64 bytes. Channel c
/// of a pixel is at `(n, c / 16, h, w, c % 16)`. The spare channels of the last block are 0.
template <class T>
using Blocked = View<T, 5>;

/// Floats that start on a cache line.
using AlignedFloats = std::vector<float, CacheLineAllocator<float>>;

/// What prepare() leaves for cpu_winograd(). The meaning of each member is yours to choose.
struct Prepared {
  int C = 0;
  int K = 0;
  int tile = 0;           ///< The m of F(m×m, 3×3).
  AlignedFloats weights;  ///< Transformed, and in any order that suits you.
};

/// Does all that can be done once for a layer, before any input is known. It is not timed.
///
/// @param filter   K×C×3×3. It is gone by the time of cpu_winograd().
/// @param outputs  N, P and Q of the calls to come
Prepared prepare(View<const float, 4> filter, Extents<3> outputs);

/// A 3×3 layer with stride 1, for any number of images, channels and filters, and any size of image.
///
/// It may be called many times with one `prepared`, and by several threads at once.
///
/// @param input     N images of C channels
/// @param prepared  what your prepare() returned for this layer
/// @param bias      K numbers, and then zeros to the end of the last block
/// @param padding   0 to 2 on each side
/// @param threads   the most OpenMP threads to use
/// @param output    N images of K channels, which hold rubbish at first. Write the spare channels too, as 0,
///                  since this is the next layer's input.
void cpu_winograd(Blocked<const float> input, const Prepared& prepared, View<const float, 1> bias,
                  Padding padding, int threads, Blocked<float> output);

}  // namespace convlab::libraries

#include "compat/names/cpu_winograd.hpp"
