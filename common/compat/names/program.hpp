// The end of sim/program/program.hpp.
#pragma once

namespace convlab::sim {

using Together = Collective;

}  // namespace convlab::sim
