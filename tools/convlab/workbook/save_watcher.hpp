// Notices saves by looking, many times a second. inotify is silent on WSL's Windows drives and on network
// folders, and loses a file that an editor replaces by renaming; looking works everywhere.
#pragma once

#include <map>

#include "tools/convlab/workbook/workbook.hpp"

namespace convlab {

class SaveWatcher {
 public:
  explicit SaveWatcher(const Workbook& workbook);

  // An exercise whose file has changed, and has then stayed the same since the last call: some editors
  // save in several steps. `shown` is compared by its text too, in case timestamps are coarse.
  const Exercise* poll(const Exercise& shown);

  // Takes the files as they are now for the ones to compare with.
  void ignore_changes();

 private:
  struct Look {
    fs::file_time_type time;
    std::uintmax_t size = 0;
    std::string text;

    bool operator==(const Look&) const = default;
  };

  Look look_at(const Exercise& exercise, bool reads_text) const;

  const Workbook& workbook_;
  std::map<const Exercise*, Look> seen_;
  const Exercise* settling_ = nullptr;
};

}  // namespace convlab
