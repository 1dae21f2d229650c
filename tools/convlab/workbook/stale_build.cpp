#include "tools/convlab/workbook/stale_build.hpp"

#include "curriculum/installation.hpp"
#include "system/input_error.hpp"

namespace convlab {

void require_checks_built() {
  const fs::path stamp = prefix() / "checks-built";
  if (!fs::exists(stamp)) return;
  const auto built = fs::last_write_time(stamp);
  // A file dated in the future, by another machine's clock, would be newer than every build.
  const auto now = fs::file_time_type::clock::now();
  for (const fs::path& folder : fs::directory_iterator(course_folder("tests"))) {
    if (folder.filename() != "judge" && !fs::exists(check_program(folder.filename()))) continue;
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (!fs::is_regular_file(file) || (file.extension() != ".cpp" && !is_header(file))) continue;
      if (const auto changed = fs::last_write_time(file); changed > built && changed <= now)
        throw InputError("{} has changed since the checks were built: run make build", display_path(file));
    }
  }
}

}  // namespace convlab
