/// @file
/// Most of a CUDA adapter's code is the same in all of them. An adapter that is compiled with this header
/// leaves that code out, and links with shared_by_adapters.cpp, which is compiled once.
#pragma once

#include "cuda/device_call.hpp"

/// @cond
extern template class convlab::UntypedCall<convlab::builds_for_simulator>;
extern template void convlab::wire::Writer::put(const convlab::DeviceRun&);
/// @endcond
