// The sizes of opencl_winograd's products that a tuner may choose.
#pragma once

namespace convlab::libraries {

struct KernelSizes {
  int tiles = 4;    // ITEM_TILES
  int vectors = 2;  // ITEM_VECTORS
  int width = 8;    // VEC_SIZE
};

}  // namespace convlab::libraries
