#include "05_gemm/gemm.hpp"
#include "conv/algorithm.hpp"
#include "tests/05_gemm/fft_tile.hpp"

namespace convlab::gemm {

constexpr auto as_algorithm = [](const auto& call) {
  const Extents<2> tile{tile_for(call.filter.extent(3), call.output.extent(3)),
                        tile_for(call.filter.extent(4), call.output.extent(4))};
  call.channel_by_channel([&](auto input, auto filter, auto output) {
    fft_conv(input[0], filter[0], padding_of(call.window), tile, output[0]);
  });
};

CONVLAB_ADAPTER(OFFER_COUNTED(fft), OFFER_COUNTED(fft_conv), offer_algorithm(as_algorithm))

}  // namespace convlab::gemm
