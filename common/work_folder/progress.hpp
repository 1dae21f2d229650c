/// @file
/// What a work folder remembers between runs.
#pragma once

#include <functional>
#include <map>

#include "check/failure.hpp"
#include "system/files.hpp"

namespace convlab {

/// What is remembered of one exercise. A result counts only while its fingerprint is still the file's.
struct Record {
  int hints_shown = 0;
  std::string check_fingerprint;
  Status status = Status::todo;
  int points = 0;
  std::string speed_fingerprint;
  int speed_points = 0;
};

/// The progress file. Every change reads it afresh, so commands in several terminals keep each other's.
class Progress {
 public:
  explicit Progress(fs::path file) : file_(std::move(file)) {}

  /// An exercise's record, or an empty one.
  Record record(const std::string& id) const;

  /// Changes an exercise's record and saves it.
  void change(const std::string& id, const std::function<void(Record&)>& edit) const;

 private:
  std::map<std::string, Record> load() const;

  fs::path file_;
};

}  // namespace convlab
