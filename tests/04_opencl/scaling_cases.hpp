// Inputs for the requantize kernel, and the job that runs it on them.
#pragma once

#include <climits>

#include "opencl/job.hpp"
#include "tensor/random.hpp"

namespace convlab::opencl {

struct ScalingCases {
  std::vector<int> x;
  std::vector<int> multiplier;
  std::vector<int> shift;

  void add(int one_x, int one_multiplier, int one_shift) {
    x.push_back(one_x);
    multiplier.push_back(one_multiplier);
    shift.push_back(one_shift);
  }

  // Small numbers and round multipliers, which make ties.
  void add_ties(int least_shift, int most_shift) {
    for (int size = 0; size <= 24; ++size) {
      for (int one_shift = least_shift; one_shift <= most_shift; ++one_shift) {
        for (const int one_multiplier : {1 << 30, 3 << 29, 5 << 28}) {
          add(size, one_multiplier, one_shift);
          add(-size, one_multiplier, one_shift);
        }
      }
    }
  }

  // Numbers of every size up to `bits`, with the multipliers that scales give.
  void add_random(int count, int bits, int least_shift, int most_shift, Random& random) {
    for (int i = 0; i < count; ++i) {
      const int largest = static_cast<int>((1L << random.integer(1, bits)) - 1);
      const int size = random.integer(1, largest);
      const int one_x = random.integer(0, 1) == 0 ? size : -size;
      const int one_multiplier = random.integer(1 << 30, INT_MAX);
      add(one_x, one_multiplier, random.integer(least_shift, most_shift));
    }
  }

  void add_edges() {
    const std::vector<int> edges{0,           1,       -1,          1 << 30, -(1 << 30), (1 << 30) + 1,
                                 INT_MAX - 1, INT_MAX, INT_MIN + 1, INT_MIN};
    for (const int one_shift : {0, 1, 2, 30, 31, -1, -2, -30}) {
      for (const int one_multiplier : edges) {
        for (const int one_x : edges) add(one_x, one_multiplier, one_shift);
      }
    }
  }

  // Its last buffer gets the results.
  Job job(bool is_simulated) const {
    Job made{.is_simulated = is_simulated, .output_element_bytes = sizeof(int)};
    made.launches = {{"requantize",
                      {made.add("x", bytes_of(x)), made.add("multiplier", bytes_of(multiplier)),
                       made.add("shift", bytes_of(shift)),
                       made.add("result", std::string(x.size() * sizeof(int), '\xA5'))},
                      {static_cast<unsigned>(x.size())}}};
    return made;
  }
};

}  // namespace convlab::opencl
