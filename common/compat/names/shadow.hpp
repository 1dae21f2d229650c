// The end of sim/memory/shadow.hpp.
#pragma once

namespace convlab::sim {

using Touch = Access;
using Cell = ShadowWord;

}  // namespace convlab::sim
