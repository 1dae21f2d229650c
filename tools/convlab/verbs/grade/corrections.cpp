#include "tools/convlab/verbs/grade/corrections.hpp"

#include <algorithm>
#include <utility>

#include "system/text.hpp"

namespace convlab::grading {
namespace {

void forget_exercise(Submission& submission, const std::string& id) {
  submission.files.erase(id);
  submission.undecided.erase(id);
  std::erase_if(submission.notices, [&](const Notice& notice) { return notice.text.starts_with(id + ":"); });
}

void give_zero(Submission& submission, const std::string& id) {
  forget_exercise(submission, id);
  submission.given_zero.insert(id);
}

void correct(Submission& submission, const Submission& corrections) {
  // The instructor has now looked at those.
  std::erase_if(submission.notices,
                [](const Notice& notice) { return notice.text.starts_with(about_strays); });
  std::vector<std::string> supplied;
  for (const auto& [id, file] : corrections.files) {
    if (file.sha256 == sha256_of("")) {
      give_zero(submission, id);
      continue;
    }
    forget_exercise(submission, id);
    submission.files[id] = {"the instructor's corrections, " + file.origin, file.sha256, file.work_folder};
    supplied.push_back(id);
  }
  for (const auto& [id, why] : corrections.undecided) {
    forget_exercise(submission, id);
    submission.undecided[id] = why;
  }

  const auto notice = [&](Notice::Kind kind, const std::string& text) {
    submission.notices.push_back({kind, text});
  };
  if (!supplied.empty())
    notice(Notice::Kind::corrected, "The instructor chose the file for " + join(supplied, ", ") + ".");
  for (const Notice& each : corrections.notices) notice(each.kind, "In the corrections: " + each.text);
  if (!corrections.other_files.empty())
    notice(Notice::Kind::renamed,
           fmt::format("In the corrections: {}{}.", about_strays, corrections.other_files));
}

}  // namespace

void apply_corrections(const fs::path& corrections, const Wanted& wanted, Download& download) {
  if (!fs::is_directory(corrections)) return;
  std::vector<Submission>& all = download.submissions;
  for (const auto& entry : fs::directory_iterator(corrections)) {
    const std::string name = entry.path().filename();
    if (is_litter({name}) && !entry.is_directory()) continue;
    const std::string label = label_for(name);
    const Submission found = entry.is_directory() ? read_submission(entry, wanted, {label}) : Submission{};
    const auto label_of = [](const Submission& submission) { return submission.student.label; };
    auto own = std::ranges::find(all, name, label_of);
    if (own == all.end() && !found.files.empty()) {
      own = all.insert(std::ranges::lower_bound(all, label, {}, label_of), {.student = found.student});
      own->notices.push_back(
          {Notice::Kind::missing, "Not in the download, and marked from the corrections alone."});
    }
    if (own == all.end() || !entry.is_directory()) {
      download.notices.push_back(
          {Notice::Kind::unreadable,
           fmt::format("corrections/{} is not the folder of any student in grades.csv.", legible(name))});
      continue;
    }
    if (fs::is_empty(entry)) {
      for (const auto& [id, why] : std::exchange(own->undecided, {})) give_zero(*own, id);
    }
    correct(*own, found);
  }
}

}  // namespace convlab::grading
