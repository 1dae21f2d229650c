// Works through whatever a class's results still lack.
#pragma once

#include "tools/convlab/verbs/grade/result_store.hpp"

namespace convlab::grading {

struct BatchCount {
  long done = 0;
  long known = 0;  // From earlier runs, or from another student's equal file.
  bool was_interrupted = false;
};

// Checks on `threads` threads, and then times one at a time. Each result is stored as soon as it is known,
// and then `on_result` is called, by one thread at a time. Ctrl-C lets the jobs in hand finish.
BatchCount run_batch(
    const std::vector<const Submission*>& submissions, const Assignment& assignment, const Marker& marker,
    const ResultStore& store, int threads, const std::function<void()>& on_result = [] {});

}  // namespace convlab::grading
