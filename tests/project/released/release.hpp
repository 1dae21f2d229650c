// What each release made and offered, as make_fixtures.sh packed it.
#pragma once

#include "curriculum/installation.hpp"
#include "tests/project/grade/classroom.hpp"

namespace convlab {

// One release's files, unpacked where a test may change them.
class Release : public Classroom {
 public:
  explicit Release(const fs::path& archive) {
    for (const auto& [path, bytes] : unpacked(archive)) files_[fs::path(path).lexically_normal()] = bytes;
    for (const auto& [path, bytes] : files_) put(path, bytes);
  }

  // As the release left it, whatever has happened to the copy since.
  const std::string& original(const std::string& path) const { return files_.at(path); }
  Json original_json(const std::string& path) const { return parse_json<Json>(original(path)); }

  // The paths of its files below a folder, relative to that folder.
  std::vector<std::string> files_below(const std::string& folder) const {
    std::vector<std::string> found;
    for (const auto& [path, bytes] : files_) {
      if (path.starts_with(folder + "/")) found.push_back(path.substr(folder.size() + 1));
    }
    REQUIRE(!found.empty());
    return found;
  }

 private:
  std::map<std::string, std::string> files_;
};

template <class Test>
void for_each_release(Test test) {
  for (const fs::path& file : fs::directory_iterator(course_folder("tests") / "project/released")) {
    if (file.extension() != ".gz") continue;
    INFO(file.filename());
    test(Release(file));
  }
}

}  // namespace convlab
