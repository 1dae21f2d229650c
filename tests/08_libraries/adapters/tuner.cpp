#include "08_libraries/choices.hpp"
#include "remote/adapter.hpp"

namespace convlab::libraries {

CONVLAB_ADAPTER(OFFER(tune))

}  // namespace convlab::libraries
