// What the last run into a folder saw and wrote, so that this one can say what has changed.
#pragma once

#include <filesystem>

#include "io/json.hpp"

namespace convlab::grading {

class History {
 public:
  // Empty for a new folder. Throws InputError if the file is damaged, or is from a newer convlab.
  explicit History(const std::filesystem::path& out);

  // One part of it, to read and to change.
  nlohmann::json& operator[](const char* part) { return parts_[part]; }

  void save() const;

 private:
  std::filesystem::path file_;
  nlohmann::json parts_;  // Not a Json, whose keys take linear time to find.
};

}  // namespace convlab::grading
