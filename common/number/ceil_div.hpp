/// @file
/// Division that rounds up.
#pragma once

#include <concepts>

namespace convlab {

/// How many groups of `size` it takes to hold `count` things. Neither is negative. Kernels can call it too.
template <std::integral Count, std::integral Size>
constexpr auto ceil_div(Count count, Size size) {
  return (count + size - 1) / size;
}

}  // namespace convlab
