/// @file
/// Finds scratch memory that callers on different threads share.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace convlab {

/// Whether a function's result stays clean while another thread feeds it NaN. `call(value)` fills inputs of
/// its own with that value, and returns the function's result.
template <class Call>
bool keeps_callers_apart(Call call) {
  std::atomic<int> rival_calls = 0;
  const std::jthread rival([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++rival_calls) call(__builtin_nanf(""));
  });
  while (rival_calls == 0) std::this_thread::yield();

  // Long enough for the two to take many turns, even on one core.
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  while (rival_calls < 4 || std::chrono::steady_clock::now() < end) {
    for (const float value : call(1.0F)) {
      if (__builtin_isnan(value)) return false;
    }
  }
  return true;
}

}  // namespace convlab
