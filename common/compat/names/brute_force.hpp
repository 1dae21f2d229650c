// The end of judge/brute_force.hpp.
#pragma once

namespace convlab::graph {

using Cell = Element;
inline constexpr auto& cells_of = elements_of;

}  // namespace convlab::graph
