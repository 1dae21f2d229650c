// Reads a chapter's mistakes.toml.
#pragma once

#include "curriculum/course.hpp"
#include "curriculum/installation.hpp"

namespace convlab {

struct KnownMistake {
  std::string exercise;
  std::string name;
  std::string text;  // The solution, edited.
  std::string status;
  std::string says;
};

std::vector<KnownMistake> known_mistakes(const Chapter& chapter,
                                         const fs::path& solutions = course_folder("solutions"));

}  // namespace convlab
