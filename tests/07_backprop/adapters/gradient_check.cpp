#include "07_backprop/backprop.hpp"
#include "remote/adapter.hpp"

namespace convlab::backprop {

CONVLAB_ADAPTER(OFFER(numerical_gradient), OFFER(is_gradient), OFFER(is_adjoint))

}  // namespace convlab::backprop
