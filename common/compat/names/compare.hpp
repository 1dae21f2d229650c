// The end of check/compare.hpp.
#pragma once

namespace convlab {

inline constexpr auto& worst_cell = worst_element;

}  // namespace convlab
