// How one file was judged, or timed, in a form that can be stored.
#pragma once

#include "tools/convlab/terminal/json_output.hpp"
#include "verdict/judge.hpp"

namespace convlab::grading {

struct Result {
  Status status = Status::internal_error;
  int points = 0;
  std::string diagnosis;  // The named mistake, if any.
  std::string summary;    // What happened, in a sentence.
  std::string message;    // The whole verdict.
  Json parts = Json::array();
  double figure = 0;  // For a timing, the measure that its points follow.
  double seconds = 0;
  Json machine;                  // The toolchain and the isolation.
  bool may_be_crowding = false;  // It might go otherwise with the machine to itself. This is not stored.

  // Whether it is about the code. Any other is tried again on the next run.
  bool is_final() const { return status != Status::internal_error && status != Status::unavailable; }
};

Result result_of(Verdict verdict);

Json to_json(const Result& result);
Result result_from(const Json& json);

// Reads one of grade's own files. Throws InputError if it is damaged, or is from a newer convlab.
Json read_stored(const fs::path& file);

// The version of each of those files.
inline constexpr int stored_format = 1;

}  // namespace convlab::grading
