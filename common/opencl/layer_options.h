/// @file
/// The `-D` options with which a layer's kernel is built. The values here are only examples, for editors.
#pragma once

#ifndef DATA_TYPE
#define DATA_TYPE float  ///< Of the input, the weights and the output; and of the bias, unless quantized.
#endif
#define INPUT_WIDTH 9     ///< W.
#define INPUT_HEIGHT 7    ///< H.
#define WEIGHTS_WIDTH 3   ///< S.
#define WEIGHTS_HEIGHT 2  ///< R.
#define WEIGHTS_DEPTH 4   ///< C, the input's channels.
#define OUTPUT_WIDTH 9    ///< Q.
#define OUTPUT_HEIGHT 7   ///< P.
#define STRIDE_X 1        ///< The columns that the filter moves from one output to the next.
#define STRIDE_Y 1        ///< The rows.
#define PAD_LEFT 1        ///< Columns of zeros before the input. Those after it show only in #OUTPUT_WIDTH.
#define PAD_TOP 1         ///< Rows of zeros above it.
#define HAS_BIAS          ///< Defined only if the bias is to be added.

#define VEC_SIZE 4           ///< The neighbouring outputs of a row that one work-item makes.
#define VEC_SIZE_LEFTOVER 1  ///< `OUTPUT_WIDTH % VEC_SIZE`.

#define TILE_WIDTH 16  ///< A work-group's size along x, for a kernel that is given one.
#define TILE_HEIGHT 8  ///< Along y.

#define IMAGES 2          ///< N. This and the next seven are given to chapter 8's kernels alone.
#define CHANNELS 4        ///< C.
#define FILTERS 5         ///< K.
#define TILES 12          ///< Of 4×4 outputs, in all the images.
#define ITEM_TILES 5      ///< The rows of a product that one work-item makes.
#define ITEM_VECTORS 2    ///< Its columns, in vectors of #VEC_SIZE.
#define PADDED_TILES 15   ///< #TILES, rounded up to a multiple of #ITEM_TILES.
#define PADDED_FILTERS 8  ///< #FILTERS, rounded up to a multiple of #ITEM_VECTORS × #VEC_SIZE.

#ifdef DOXYGEN
#define IS_HALF       ///< Defined only if #DATA_TYPE is `half`.
#define IS_QUANTIZED  ///< Defined only if #DATA_TYPE is `uchar` or `char`. So are the five below.
#endif
#define INPUT_OFFSET (-128)           ///< The input's zero point, negated.
#define WEIGHTS_OFFSET (-128)         ///< The weights' zero point, negated.
#define OUTPUT_OFFSET 128             ///< The output's zero point itself.
#define OUTPUT_MULTIPLIER 1583594044  ///< From 2³⁰ up to 2³¹.
#define OUTPUT_SHIFT 9                ///< To the right, or if it is negative to the left.
