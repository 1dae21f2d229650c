#include "tests/05_gemm/product_call.hpp"

namespace convlab::gemm {

CONVLAB_ADAPTER(offer("shared_gemm", call_product<shared_gemm>))

}  // namespace convlab::gemm
