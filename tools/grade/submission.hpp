// What one student handed in, and what about it the instructor should see.
#pragma once

#include <map>

#include "course/assignment.hpp"

namespace convlab::grading {

struct Notice {
  enum class Kind { internal_error, unreadable, ambiguous, renamed, missing, late };

  Kind kind;
  std::string text;
};

// As "internal error".
std::string_view name_of(Notice::Kind kind);

struct Student {
  std::string label;  // Unique, and fit to be shown and to be a folder's name.
  std::string id;     // The platform's, if the download came from one.
};

// The file that was taken for one exercise.
struct HandedIn {
  std::string origin;    // Its path in the submission.
  std::string sha256;    // Of its bytes.
  fs::path work_folder;  // Where a copy lies, under the exercise's own name.
};

struct Submission {
  Student student;
  std::map<std::string, HandedIn> files;         // By exercise id.
  std::map<std::string, std::string> undecided;  // Why an exercise has neither a file nor a zero.
  std::vector<Notice> notices;
};

std::string sha256_of(std::string_view bytes);

// A name from a submission as one line of valid UTF-8, with no control characters.
std::string legible(std::string_view name);

}  // namespace convlab::grading
