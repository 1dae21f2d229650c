// Winograd's algorithm in three kernels. Lesson: chapters/08_libraries/README.md, "Three kernels".
// Contract: chapters/08_libraries/kernels.h

// FLOATS is a vector of VEC_SIZE floats, which is 2, 4, 8 or 16.
#define JOIN(name, size) name##size
#define SIZED(name, size) JOIN(name, size)
#define FLOATS SIZED(float, VEC_SIZE)
#define VLOAD SIZED(vload, VEC_SIZE)
#define VSTORE SIZED(vstore, VEC_SIZE)

kernel void transform_input(global const float* input, global float* transformed) {
  // TODO: gather a 6×6 tile of one channel, and store Bᵀ·d·B, one number in each of the 36 matrices.
  todo();
}

kernel void multiply(global const float* transformed, global const float* weights, global float* products) {
  // TODO: keep ITEM_TILES × ITEM_VECTORS vectors of sums, and go once through the channels.
  todo();
}

kernel void transform_output(global const float* products, global const float* bias, global float* output) {
  // TODO: gather 36 sums, and store those of Aᵀ·m·A that are inside the image, with the bias and the ReLU.
  todo();
}
