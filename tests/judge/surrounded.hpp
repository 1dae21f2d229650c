// An array in the middle of a larger one that is full of NaN.
#pragma once

#include <algorithm>
#include <cmath>

#include "check/compare.hpp"
#include "tensor/tensor.hpp"

namespace convlab {

template <std::size_t Rank>
class Surrounded {
 public:
  // The larger array has `spare` more elements along each axis.
  Surrounded(View<const float, Rank> values, Extents<Rank> spare) {
    Extents<Rank> extents = values.extents();
    for (std::size_t axis = 0; axis < Rank; ++axis) extents[axis] += spare[axis];
    whole_ = Tensor<float, Rank>(extents, unwritten());
    part_ = whole_;
    for (int axis = 0; axis < static_cast<int>(Rank); ++axis)
      part_ = part_.slice(axis, spare[axis] / 2, spare[axis] / 2 + values.extent(axis));
    copy_elements(values, part_);
  }

  View<float, Rank> part() const { return part_; }

  // Wipes the part, to see whether anything else was written.
  bool was_written_outside() {
    for_each_index(part_.extents(), [&](const Extents<Rank>& at) { part_.at(at) = unwritten(); });
    return !std::ranges::all_of(whole_, is_unwritten);
  }

 private:
  Tensor<float, Rank> whole_;
  View<float, Rank> part_;
};

}  // namespace convlab
