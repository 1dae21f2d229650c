// Cooperative groups at block and tile level: ranks, syncs, shuffles, votes, reductions and scans.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <algorithm>

#include "check.h"

namespace cg = cooperative_groups;

constexpr int kThreads = 64, kBlocks = 3, kCount = kThreads * kBlocks;

__device__ int group_sum(cg::thread_group g, int* scratch, int v) {
  const int rank = g.thread_rank();
  for (int half = g.size() / 2; half > 0; half /= 2) {
    scratch[rank] = v;
    g.sync();
    v += scratch[rank ^ half];
    g.sync();
  }
  return v;
}

__global__ void generic_sums(const int* in, int* by_block, int* by_tile) {
  __shared__ int scratch[kThreads];
  cg::thread_block block = cg::this_thread_block();
  const int i = block.group_index().x * block.size() + block.thread_rank();
  by_block[i] = group_sum(block, scratch, in[i]);
  cg::sync(block);
  cg::thread_group tile = cg::tiled_partition(block, 16);
  by_tile[i] = group_sum(tile, scratch + block.thread_rank() / 16 * 16, in[i]);
}

template <int Size>
__global__ void tile_collectives(const int* in, int (*out)[kCount]) {
  auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
  const int i = blockIdx.x * kThreads + tile.meta_group_rank() * Size + tile.thread_rank();
  int sum = in[i];
  for (int d = tile.size() / 2; d > 0; d /= 2) sum += tile.shfl_down(sum, d);
  out[0][i] = tile.shfl(sum, 0);
  out[1][i] = tile.ballot(in[i] & 1);
  out[2][i] = cg::reduce(tile, in[i], cg::greater<int>());
  out[3][i] = cg::inclusive_scan(tile, in[i]);
  out[4][i] = tile.any(in[i] == 7) + 2 * tile.all(in[i] > 3);
}

template <int Size>
void test_tiles(const int* in, int (*out)[kCount]) {
  tile_collectives<Size><<<kBlocks, dim3(16, 4)>>>(in, out);
  CUDA_OK(cudaDeviceSynchronize());
  int want[5][kCount] = {};
  for (int i = 0; i < kCount; ++i) {
    bool any = false, all = true;
    for (int lane = 0; lane < Size; ++lane) {
      const int v = in[i / Size * Size + lane];
      want[0][i] += v;
      want[1][i] |= unsigned(v & 1) << lane;
      want[2][i] = std::max(want[2][i], v);
      if (lane <= i % Size) want[3][i] += v;
      any |= v == 7;
      all &= v > 3;
    }
    want[4][i] = any + 2 * all;
  }
  const char* names[] = {"tile shuffle", "tile ballot", "tile reduce", "tile scan", "tile votes"};
  for (int k = 0; k < 5; ++k) EXPECT_SAME(names[k], out[k], want[k], kCount);
}

int main() {
  int *in, (*out)[kCount], by_block[kCount] = {}, by_tile[kCount] = {};
  CUDA_OK(cudaMallocManaged(&in, kCount * sizeof(int)));
  CUDA_OK(cudaMallocManaged(&out, 5 * sizeof *out));
  for (int i = 0; i < kCount; ++i) in[i] = i * 31 % 53;
  generic_sums<<<kBlocks, dim3(8, 4, 2)>>>(in, out[0], out[1]);
  CUDA_OK(cudaDeviceSynchronize());
  for (int i = 0; i < kCount; ++i) {
    for (int j = 0; j < kThreads; ++j) by_block[i] += in[i / kThreads * kThreads + j];
    for (int j = 0; j < 16; ++j) by_tile[i] += in[i / 16 * 16 + j];
  }
  EXPECT_SAME("block sum", out[0], by_block, kCount);
  EXPECT_SAME("run-time tile sum", out[1], by_tile, kCount);
  test_tiles<32>(in, out);
  test_tiles<8>(in, out);
  CUDA_OK(cudaFree(in));
  CUDA_OK(cudaFree(out));
  return failures != 0;
}
