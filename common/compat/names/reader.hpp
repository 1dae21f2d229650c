// The end of graph/reader.hpp.
#pragma once

namespace convlab::graph {

inline constexpr long most_cells = most_elements;

}  // namespace convlab::graph
