// Comparison and error macros shared by the programs in this folder.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

inline int failures = 0;

// Ends the program if a runtime call fails.
#define CUDA_OK(call)                                                \
  do {                                                               \
    cudaError_t status_ = (call);                                    \
    if (status_ != cudaSuccess) {                                    \
      printf("FAILED %s: %s\n", #call, cudaGetErrorString(status_)); \
      exit(1);                                                       \
    }                                                                \
  } while (0)

// Counts and names a condition that does not hold.
#define EXPECT(name, condition)    \
  do {                             \
    if (!(condition)) {            \
      printf("FAILED %s\n", name); \
      ++failures;                  \
    }                              \
  } while (0)

// Compares n elements. The tolerance is absolute near zero and relative elsewhere.
#define EXPECT_NEAR(name, got, want, n, tolerance)                                                     \
  do {                                                                                                 \
    for (size_t at_ = 0; at_ < size_t(n); ++at_) {                                                     \
      const double got_ = (got)[at_], want_ = (want)[at_];                                             \
      if ((got)[at_] == (want)[at_] || std::fabs(got_ - want_) < (tolerance) * (1 + std::fabs(want_))) \
        continue;                                                                                      \
      printf("FAILED %s: element %zu is %.17g, expected %.17g\n", name, at_, got_, want_);             \
      ++failures;                                                                                      \
      break;                                                                                           \
    }                                                                                                  \
  } while (0)

#define EXPECT_SAME(name, got, want, n) EXPECT_NEAR(name, got, want, n, 0)
