// Finished results, each in a file that is named for all that went into it. So a run can be resumed or shared
// among machines with no bookkeeping, and a text that two students hand in is judged once.
#pragma once

#include "tools/convlab/verbs/grade/marker.hpp"
#include "tools/convlab/verbs/grade/submission.hpp"

namespace convlab::grading {

// One text to judge, or to time.
struct Job {
  std::string key;
  Answer answer;
  std::vector<Answer> uses;
};

class ResultStore {
 public:
  // With no seed, it takes the one that the folder was first given, or makes one.
  ResultStore(const fs::path& out, const Assignment& assignment, std::optional<std::uint64_t> seed);

  std::uint64_t seed() const { return seed_; }

  // The check of a student's file, if there is a file.
  std::optional<Job> check_of(const Submission& submission, const Exercise& exercise) const;

  // Its timing, if speed counts and the check is known to have passed.
  std::optional<Job> timing_of(const Submission& submission, const Exercise& exercise) const;

  std::optional<Result> find(const Job& job) const;
  void keep(const Job& job, const Result& result) const;
  void forget(const Job& job) const;

 private:
  bool has_passed(const std::optional<Job>& job) const;
  fs::path file_for(const Job& job) const { return folder_ / (job.key + ".json"); }

  fs::path folder_;
  const Assignment& assignment_;
  std::uint64_t seed_;
  std::map<std::string, std::string> examiners_;  // By exercise id, a digest of all but the student's text.
};

}  // namespace convlab::grading
