// Offers chapter 5's products to the benchmarks, with their operands prepared beforehand.
#include "05_gemm/gemm.hpp"
#include "peers/openblas.hpp"
#include "remote/adapter.hpp"
#include "tests/05_gemm/sparse_calls.hpp"

namespace convlab::gemm {
namespace {

Packed packed_n;
Dictionary dictionary;
Csr csr;

void pack_n(View<const float, 2> N) {
  pack(N, packed_n);
}

void stacked_on_ours(View<const float, 2> M, View<const float, 3> P, View<const float, 2> N,
                     View<float, 3> A) {
  tensor_product(
      M, P, N,
      [&](auto a, auto b, auto c) {
        b.data() == N.data() ? multiply_packed(a, packed_n, false, c) : blocked_gemm(a, b, c);
      },
      A);
}

void stacked_on_openblas(View<const float, 2> M, View<const float, 3> P, View<const float, 2> N,
                         View<float, 3> A) {
  tensor_product(M, P, N, openblas_gemm, A);
}

void store_filters(View<const Real, 2> filters) {
  dictionary = dictionary_of(filters);
  csr = compress(filters);
}

void multiply_stored(Storage storage, View<const Real, 2> columns, View<Real, 2> output) {
  storage == Storage::csr ? multiply(csr, columns, output) : multiply(dictionary, columns, output);
}

}  // namespace

CONVLAB_ADAPTER(OFFER(blocked_gemm), OFFER(pack_n), OFFER(stacked_on_ours), OFFER(stacked_on_openblas),
                OFFER(store_filters), OFFER(multiply_stored))

}  // namespace convlab::gemm
