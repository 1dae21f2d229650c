#include "cuda/shared_by_adapters.hpp"

template class convlab::UntypedCall<convlab::builds_for_simulator>;
template void convlab::wire::Writer::put(const convlab::DeviceRun&);
