// Checks any function that fills an array, and names a mistake if that explains every case.
#pragma once

#include <functional>

#include "check/compare.hpp"

namespace convlab::backprop {

// What a known mistake would give.
struct Variant {
  std::string diagnosis;
  Expected result;
};

struct ArrayCase {
  std::string input;
  Expected expected;
  std::function<void(float* result)> call;
  std::vector<Variant> variants;  // The same mistakes, in the same order, in every case.
};

// Runs the cases in order. The later ones only serve to tell mistakes apart, once one has failed.
std::optional<Failure> first_failure(const std::vector<ArrayCase>& cases);

}  // namespace convlab::backprop
