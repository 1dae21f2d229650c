#include "tools/convlab/workbook/save_watcher.hpp"

#include <utility>

#include "system/input_error.hpp"

namespace convlab {

SaveWatcher::SaveWatcher(const Workbook& workbook) : workbook_(workbook) {
  ignore_changes();
}

void SaveWatcher::ignore_changes() {
  for (const Exercise* exercise : workbook_.course().exercises()) seen_[exercise] = look_at(*exercise, true);
}

const Exercise* SaveWatcher::poll(const Exercise& shown) {
  const Exercise* changed = nullptr;
  for (auto& [exercise, before] : seen_) {
    const Look quick = look_at(*exercise, false);
    if (exercise != &shown && quick.time == before.time && quick.size == before.size) continue;
    const Look now = look_at(*exercise, true);
    // An editor that saves every open file must not pull the student away from the one on show.
    if (exercise == &shown ? now != before : now.text != before.text && changed != &shown) changed = exercise;
    before = now;
  }
  if (changed == nullptr) return std::exchange(settling_, nullptr);
  settling_ = changed;
  return nullptr;
}

SaveWatcher::Look SaveWatcher::look_at(const Exercise& exercise, bool reads_text) const {
  const fs::path file = workbook_.folder().file(exercise);
  std::error_code missing;
  Look look{fs::last_write_time(file, missing), fs::file_size(file, missing)};
  try {
    if (reads_text) look.text = read_file(file, largest_source);
  } catch (const InputError&) {
    look.text.clear();  // The check will say what is wrong with it.
  }
  return look;
}

}  // namespace convlab
