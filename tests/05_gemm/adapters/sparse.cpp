#include "conv/algorithm.hpp"
#include "conv/im2col.hpp"
#include "tests/05_gemm/sparse_calls.hpp"

namespace convlab::gemm {

CsrCopy compressed(View<const Real, 2> dense) {
  return {compress(dense)};
}

void multiply_as(Storage storage, View<const Real, 2> filters, View<const Real, 2> columns,
                 View<Real, 2> output) {
  if (storage == Storage::dense) multiply(Dense{filters}, columns, output);
  if (storage == Storage::dictionary) multiply(dictionary_of(filters), columns, output);
  if (storage == Storage::csr) multiply(flattened(dictionary_of(filters)), columns, output);
}

constexpr auto as_algorithm = [](const auto& call) {
  // Naming the type through `call` keeps the checked build, whose Real is not float, from compiling this.
  using Float = std::remove_reference_t<decltype(*call.output.data())>;
  const auto [N, K, O, P, Q] = call.output.extents();
  const int taps = static_cast<int>(call.filter[0].size());
  const Csr filters = compress(View<const Float, 2>(call.filter.data(), {K, taps}));
  Tensor<Float, 2> columns({taps, P * Q});
  for (int n = 0; n < N; ++n) {
    reference_im2col(as_layer(call.input)[n], {call.filter.extent(3), call.filter.extent(4)},
                     {call.window.rows, call.window.cols}, {P, Q}, columns);
    multiply(filters, columns.view(), View<Float, 2>(call.output[n].data(), {K, P * Q}));
  }
  call.add_bias();
};

CONVLAB_ADAPTER(offer("compress", compressed), offer("multiply", Counting<multiply_as>::call),
                offer_algorithm(as_algorithm))

}  // namespace convlab::gemm
