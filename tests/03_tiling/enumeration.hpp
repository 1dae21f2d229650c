// The traffic of a launch, by walking through it. It shares no formula with the exercise.
#pragma once

#include "03_tiling/traffic.hpp"
#include "tensor/view.hpp"

namespace convlab::tiling {

// Visits every thread and every element of every block.
inline std::optional<Traffic> enumerate(Strategy strategy, Volume size, Volume block, int radius) {
  const Extents<3> elements{size.D, size.H, size.W};
  const Extents<3> threads{block.D, block.H, block.W};
  Extents<3> outputs{};
  Extents<3> inputs{};
  for (int axis = 0; axis < 3; ++axis) {
    inputs[axis] = strategy == Strategy::input_tile ? threads[axis] : radius + threads[axis] + radius;
    for (int centre = radius; centre + radius < inputs[axis]; ++centre) ++outputs[axis];
  }
  if (element_count(outputs) == 0) return std::nullopt;

  Traffic traffic{.shared_bytes = element_count(inputs) * long{sizeof(float)}};
  for_each_index(elements, [&](const Extents<3>& origin) {
    if (origin[0] % outputs[0] != 0 || origin[1] % outputs[1] != 0 || origin[2] % outputs[2] != 0) return;
    const auto count_inside = [&](const Extents<3>& box, int shift) {
      long count = 0;
      for_each_index(box, [&](const Extents<3>& at) {
        const auto is_inside = [&](int axis) {
          return static_cast<unsigned>(origin[axis] + at[axis] - shift) <
                 static_cast<unsigned>(elements[axis]);
        };
        count += is_inside(0) && is_inside(1) && is_inside(2) ? 1 : 0;
      });
      return count;
    };
    ++traffic.blocks;
    traffic.loads += count_inside(inputs, radius);
    traffic.idle_threads += element_count(threads) - count_inside(outputs, 0);
  });
  return traffic;
}

}  // namespace convlab::tiling
