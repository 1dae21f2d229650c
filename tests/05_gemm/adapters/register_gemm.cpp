#include "tests/05_gemm/product_call.hpp"

namespace convlab::gemm {

CONVLAB_ADAPTER(offer("register_gemm", call_product<register_gemm>))

}  // namespace convlab::gemm
