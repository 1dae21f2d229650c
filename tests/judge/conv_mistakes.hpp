// Mistakes that any convolution can make. Those that do not apply to an exercise simply never match.
#pragma once

#include "tests/judge/conv_check.hpp"

namespace convlab {

// In the filter, the padding, the stride, the dilation, the channels, the bias and the groups.
std::vector<Mistake> common_mistakes(std::vector<Mistake> and_also = {});

// The mistake of leaving out each tap for which `is_dropped(tap, filter's extents)` holds.
Mistake dropping_taps(std::string diagnosis,
                      bool (*is_dropped)(const Extents<5>& tap, const Extents<5>& extents));

}  // namespace convlab
