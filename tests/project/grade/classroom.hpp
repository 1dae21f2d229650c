// A class's download of a test's own, and what grade makes of it.
#pragma once

#include <map>

#include "io/archive.hpp"
#include "tests/project/support/fixture.hpp"
#include "tools/convlab/terminal/json_output.hpp"

namespace convlab {

// The bytes of a tar.gz. A file whose bytes start with "-> " is a link to the rest.
std::string tar_gz_of(const std::vector<PackedFile>& files);

// The files in an archive, by their paths.
std::map<std::string, std::string> unpacked(const fs::path& archive);

class Classroom {
 public:
  fs::path at(const std::string& path) const { return scratch_.path() / "l'école" / path; }

  // Writes a file, and returns its path.
  fs::path put(const std::string& path, const std::string& bytes) const;

  // Puts a student's file for an exercise in the folder "class".
  void hand_in(const std::string& student, const std::string& exercise, const std::string& text) const;

  // The command that marks that folder into "out".
  std::vector<std::string> command(const std::vector<std::string>& options) const;

  // Runs it, requires success, and returns what it printed.
  std::string grade(const std::vector<std::string>& options) const;

  std::string output(const std::string& name) const { return read_file(at("out/" + name)); }

  // The total in grades.csv.
  std::string total(const std::string& student) const;

  Json record(const std::string& student) const;
  std::string feedback(const std::string& student) const {
    return output("students/" + student + "/feedback.txt");
  }

 private:
  ScratchFolder scratch_;
};

}  // namespace convlab
