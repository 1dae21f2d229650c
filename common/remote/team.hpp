/// @file
/// A number of threads, as the last argument of a timed call.
#pragma once

#ifdef _OPENMP
#include <omp.h>
#endif

#include "remote/adapter.hpp"

namespace convlab {

/// How many OpenMP threads a call is to use.
struct Team {
  int threads = 1;
};

/// The threads fall asleep between calls, and waking them can take as long as a small layer. In a network
/// they are awake from the layer before, so they are woken before the clock starts.
template <>
class Argument<Team> {
 public:
  Argument(wire::Reader& request, JudgeLink& /*judge*/) : team_(request.take<Team>()) {
#ifdef _OPENMP
    // Code that ignores its count of threads must gain nothing by it.
    omp_set_num_threads(team_.threads);
#pragma omp parallel
    {
#pragma omp barrier
    }
#endif
  }
  Team get() const {
    return team_;
  }
  void write_back(wire::Writer& /*results*/) const {}

 private:
  Team team_;
};

}  // namespace convlab
