// Shows that long work is going on.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace convlab {

// While this lives, a line on standard error says what is being done and for how long. It appears only on a
// terminal, and only once the work has proved slow.
class Activity {
 public:
  explicit Activity(std::string label);

  void relabel(std::string label);

 private:
  void show(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any tick_;
  std::string label_;
  std::jthread painter_;
};

}  // namespace convlab
