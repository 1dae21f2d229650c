/// @file
/// Independent pieces of work, on several threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace convlab {

/// Calls `work(i)` for each i below `count`. Each thread takes the next as it comes free. If one throws, no
/// more are begun, and the exception reaches the caller.
template <class Work>
void in_parallel(std::size_t count, int threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min<std::size_t>(threads, count));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, take_turns);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace convlab
