#include "07_backprop/backprop.hpp"
#include "remote/adapter.hpp"

namespace convlab::backprop {

CONVLAB_ADAPTER(OFFER(backward_data))

}  // namespace convlab::backprop
