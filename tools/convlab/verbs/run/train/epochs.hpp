// Feeds a training program its data, and keeps the score.
#pragma once

#include "remote/child.hpp"
#include "tools/convlab/verbs/run/train/checkpoint.hpp"
#include "tools/convlab/verbs/run/train/dataset.hpp"

namespace convlab::train {

// Thrown when the numbers have gone wrong. The text says where.
struct Trouble : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Thrown after Ctrl-C.
struct Interrupted : std::exception {};

class EpochRunner {
 public:
  // From here on, Ctrl-C ends the current batch and throws Interrupted. A second one ends the program.
  EpochRunner(Child& trainer, const Plan& plan, const Dataset& data);

  // Takes the checkpoint through one more epoch, and then tests it.
  void advance(Checkpoint& checkpoint);

  // Scores weights on the test images.
  Score test(const Checkpoint& checkpoint);

  const std::vector<int>& test_guesses() const { return test_guesses_; }

  // The means of the epochs that this has run.
  std::vector<LayerTime> layer_times() const;
  double epoch_seconds() const { return seconds_ / epochs_; }
  int epochs() const { return epochs_; }

 private:
  Child& trainer_;
  const Dataset& data_;
  std::vector<int> test_guesses_;
  std::vector<LayerTime> times_;
  double seconds_ = 0;
  int epochs_ = 0;
};

}  // namespace convlab::train
