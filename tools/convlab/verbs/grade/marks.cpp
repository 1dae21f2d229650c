#include "tools/convlab/verbs/grade/marks.hpp"

#include <fmt/core.h>

#include <cmath>

namespace convlab::grading {
namespace {

constexpr std::size_t most_missing_named = 8;

// Why a job that exists has given no mark, or nothing.
std::string why_no_mark(const std::optional<Result>& result) {
  if (!result) return std::string(not_yet_marked);
  return result->is_final() ? "" : "It could not be marked. " + result->summary;
}

}  // namespace

std::optional<double> Mark::earned() const {
  if (!why_undecided.empty()) return std::nullopt;
  return task->weight * ((check ? check->points : 0) + (timing ? timing->points : 0));
}

std::string Mark::status() const {
  if (!why_undecided.empty()) return "undecided";
  return std::string(status_name(check ? check->status : Status::missing));
}

std::string Mark::feedback() const {
  const Style style{.width = 100};
  std::string text;
  if (check && check->is_final()) text += check->message;
  if (timing && timing->is_final()) text += "\n" + style.wrap("Speed: " + timing->message);
  if (!why_undecided.empty()) return text + style.wrap("There is no mark yet. " + why_undecided);
  if (is_given_zero) return style.wrap("The instructor has set this mark to 0.");
  if (file == nullptr)
    return style.wrap(fmt::format("There is no {} in the submission.", task->exercise.file()));
  return text;
}

std::optional<double> Marks::total() const {
  double sum = 0;
  for (const Mark& mark : marks) {
    if (!mark.earned()) return std::nullopt;
    sum += *mark.earned();
  }
  return sum;
}

Marks marks_of(const Submission& submission, const Assignment& assignment, const ResultStore& store) {
  Marks all{.submission = &submission, .notices = submission.notices};
  std::vector<std::string> missing;
  std::map<std::string, std::vector<std::string>> unmarked_by_cause;
  for (const Task& task : assignment.tasks) {
    const std::string id = task.exercise.id();
    Mark& mark = all.marks.emplace_back(Mark{.task = &task});
    if (const std::optional<Job> check = store.check_of(submission, task.exercise)) {
      mark.file = &submission.files.at(id);
      mark.check = store.find(*check);
      mark.why_undecided = why_no_mark(mark.check);
      if (const std::optional<Job> timing = store.timing_of(submission, task.exercise)) {
        mark.timing = store.find(*timing);
        mark.why_undecided = why_no_mark(mark.timing);
      }
      if (!mark.why_undecided.empty()) unmarked_by_cause[mark.why_undecided].push_back(id);
    } else if (submission.undecided.contains(id)) {
      mark.why_undecided = submission.undecided.at(id);
    } else if (submission.given_zero.contains(id)) {
      mark.is_given_zero = true;
    } else {
      missing.push_back(id);
    }
  }
  for (const auto& [cause, ids] : unmarked_by_cause)
    all.notices.push_back(
        {Notice::Kind::internal_error, fmt::format("{}: {}", join(ids, ", "), legible(cause))});
  if (missing.size() == assignment.tasks.size()) {
    const std::string instead = submission.other_files.empty() ? "" : ", which has " + submission.other_files;
    all.notices.push_back(
        {Notice::Kind::missing, "None of the exercises is in the submission" + instead + "."});
  } else if (!missing.empty()) {
    all.notices.push_back(
        {Notice::Kind::missing, "No file for " + first_few(missing, most_missing_named, ", ") + "."});
  }
  return all;
}

std::string points_text(std::optional<double> points) {
  return points ? fmt::format("{:.12g}", std::round(*points * 1e4) / 1e4) : "";
}

}  // namespace convlab::grading
