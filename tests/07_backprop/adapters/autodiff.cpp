#include "07_backprop/autodiff.hpp"
#include "remote/adapter.hpp"

namespace convlab::backprop {

CONVLAB_ADAPTER(OFFER(autodiff))

}  // namespace convlab::backprop
