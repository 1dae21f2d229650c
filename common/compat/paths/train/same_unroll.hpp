#pragma once

#include "conv/unroll.hpp"
#include "train/same_im2col.hpp"

namespace convlab::train {

inline constexpr auto& same_unroll = same_im2col;

}  // namespace convlab::train
