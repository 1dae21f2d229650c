/// @file
/// The contract of `opencl_winograd`: F(4×4, 3×3) as three kernels, with the matrices of Transforms<4>.
///
/// The arrays are dense floats. Sizes arrive as the `-D` options of opencl/layer_options.h. Tile t of a batch
/// is counted across a row of tiles, then down, then from image to image. Its cell (i, j) has the number
/// 6i + j. The ranges are exact, and the device chooses the work-groups.
#pragma once

/// Work-item (c, t) transforms one channel of one tile. A spare tile, from #TILES on, is all zeros.
///
/// @param input        IMAGES × CHANNELS × INPUT_HEIGHT × INPUT_WIDTH, with PAD_TOP and PAD_LEFT imagined
/// @param transformed  36 × PADDED_TILES × CHANNELS
kernel void transform_input(global const float* input, global float* transformed);

/// Work-item (x, y, cell) makes #ITEM_TILES rows and #ITEM_VECTORS × #VEC_SIZE columns of one cell's product,
/// from row y × #ITEM_TILES and column x × #ITEM_VECTORS × #VEC_SIZE.
///
/// **Budget:** it loads each number that it needs at most once.
///
/// @param transformed  36 × PADDED_TILES × CHANNELS
/// @param weights      36 × CHANNELS × PADDED_FILTERS
/// @param products     36 × PADDED_TILES × PADDED_FILTERS
kernel void multiply(global const float* transformed, global const float* weights, global float* products);

/// Work-item (k, t) transforms one filter's sums for one tile, adds the bias and, with `HAS_RELU` defined,
/// makes negative outputs 0. No work-item is given a spare tile or filter.
///
/// @param products  36 × PADDED_TILES × PADDED_FILTERS
/// @param bias      FILTERS
/// @param output    IMAGES × FILTERS × OUTPUT_HEIGHT × OUTPUT_WIDTH
kernel void transform_output(global const float* products, global const float* bias, global float* output);
