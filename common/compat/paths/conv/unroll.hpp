#pragma once

#include "conv/im2col.hpp"

namespace convlab {

inline constexpr auto& unroll = reference_im2col;
inline constexpr auto& checked_unroll = checked_im2col;

}  // namespace convlab
