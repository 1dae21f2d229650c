// The end of sim/execution/warp.hpp.
#pragma once

namespace convlab::sim {

using Strand = ActiveLanes;

}  // namespace convlab::sim
