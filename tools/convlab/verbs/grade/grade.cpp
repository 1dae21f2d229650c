#include "tools/convlab/verbs/grade/grade.hpp"

#include <algorithm>

#include "curriculum/installation.hpp"
#include "system/input_error.hpp"
#include "system/pattern.hpp"
#include "tools/convlab/verbs/grade/batch.hpp"
#include "tools/convlab/verbs/grade/corrections.hpp"
#include "tools/convlab/verbs/grade/decisions.hpp"
#include "tools/convlab/verbs/grade/decisions_file.hpp"
#include "tools/convlab/verbs/grade/reports.hpp"
#include "tools/convlab/verbs/grade/roster.hpp"
#include "tools/convlab/workbook/stale_build.hpp"

namespace convlab::grading {
namespace {

struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;
};

Shard parse_shard(const std::string& text) {
  if (text.empty()) return {};
  if (const Match numbers = Pattern(R"((\d{1,5})/(\d{1,5}))").match(text)) {
    const Shard shard{std::stoul(numbers[1]), std::stoul(numbers[2])};
    if (shard.number >= 1 && shard.number <= shard.count) return shard;
  }
  throw InputError("--shard is i/n, with i from 1 to n, such as 2/8");
}

std::vector<const Submission*> share_of(const Download& download, Shard shard) {
  std::vector<const Submission*> share;
  for (std::size_t i = shard.number - 1; i < download.submissions.size(); i += shard.count)
    share.push_back(&download.submissions[i]);
  return share;
}

bool is_called(const Student& student, const std::string& name) {
  return name == student.label ||
         (!student.id.empty() && (name == student.id || name + "_" + student.id == student.label));
}

void forget_regraded(const GradeOptions& options, const Wanted& wanted, const Download& download, Shard shard,
                     const ResultStore& store) {
  const std::vector<std::string>& names = options.regraded_students;
  if (names.empty() && options.regraded_exercises.empty()) return;
  for (const std::string& name : names) {
    if (std::ranges::none_of(download.submissions,
                             [&](const Submission& each) { return is_called(each.student, name); }))
      throw InputError("no student is called '{}': use a name from grades.csv, or an id", name);
  }
  std::vector<const Exercise*> exercises = wanted.assignment.exercises();
  if (!options.regraded_exercises.empty()) {
    const std::vector<const Exercise*> named = wanted.course.select_each(options.regraded_exercises);
    std::erase_if(exercises, [&](const Exercise* each) {
      return std::ranges::count(named, each->id(), &Exercise::id) == 0;
    });
    if (exercises.empty()) throw InputError("--regrade-exercise names no exercise of this assignment");
  }
  // All are listed first, because a timing can be found only while its checks are still there.
  std::vector<std::optional<Job>> jobs;
  for (const Submission* submission : share_of(download, shard)) {
    const auto is_named = [&](const std::string& name) { return is_called(submission->student, name); };
    if (!names.empty() && std::ranges::none_of(names, is_named)) continue;
    for (const Exercise* exercise : exercises)
      jobs.insert(jobs.end(),
                  {store.check_of(*submission, *exercise), store.timing_of(*submission, *exercise)});
  }
  for (const std::optional<Job>& job : jobs) {
    if (job) store.forget(*job);
  }
}

void require_whole_assignment(const GradeOptions& options, const Course& course, const Assignment& narrowed) {
  if (options.assignment.empty()) return;
  const Assignment whole = read_assignment(course, options.assignment, {});
  if (whole.tasks.size() == narrowed.tasks.size()) return;
  throw InputError(
      "--only leaves {} of the assignment's {} points, and the gradebook's column is for them all: leave out "
      "--only or --gradebook",
      points_text(narrowed.worth()), points_text(whole.worth()));
}

// For these exercises, only time tells the technique from plain loops.
std::optional<Notice> untimed_notice(const Course& course, const Assignment& assignment) {
  std::vector<std::string> names;
  for (const Task& task : assignment.tasks) {
    if (course.select_one(task.exercise.id()).speed) names.push_back(task.exercise.name);
  }
  if (assignment.is_speed_chosen || names.empty()) return std::nullopt;
  return Notice{
      Notice::Kind::untimed,
      fmt::format("Speed is not being marked, so plain loops that are right earn all the marks of {}. In the "
                  "assignment's file, set speed = true to mark it, or speed = false to silence this.",
                  join(names, ", "))};
}

}  // namespace

fs::path roster_of(const GradeOptions& options) {
  const fs::path within = fs::path(options.download) / roster_name;
  return options.roster.empty() && fs::is_regular_file(within) ? within : fs::path(options.roster);
}

Exit grade(const GradeOptions& options) {
  const Timer timer;
  const fs::path out = fs::weakly_canonical(fs::absolute(options.out));
  if (is_within(fs::weakly_canonical(fs::absolute(options.download)), out / "students") ||
      out == fs::weakly_canonical(fs::absolute(options.download))) {
    throw InputError("the results would be written among the submissions: choose another --out");
  }
  require_checks_built();
  const Course course(course_folder("chapters"));
  const Assignment assignment = read_assignment(course, options.assignment, options.only);
  const Shard shard = parse_shard(options.shard);
  std::optional<Gradebook> gradebook;
  if (!options.gradebook.file.empty()) {
    require_whole_assignment(options, course, assignment);
    gradebook.emplace(options.gradebook, assignment.title);
  }

  const ScratchFolder pool;
  const Wanted wanted{course, assignment, pool.path(),
                      gradebook ? gradebook->ids() : std::set<std::string>{}};
  const std::vector<Decision> decisions = read_decisions(out, course, assignment);
  Download download = read_download(options.download, wanted, out);
  apply_corrections(out / "corrections", wanted, download);
  if (const fs::path roster = roster_of(options); !roster.empty()) apply_roster(roster, !gradebook, download);
  if (gradebook) gradebook->place(download);
  apply_decisions(decisions, download);
  download.sort();
  if (const std::optional<Notice> notice = untimed_notice(course, assignment))
    download.notices.push_back(*notice);
  const ResultStore store(out, assignment, options.seed ? options.seed : assignment.seed);

  if (!options.merges) {
    std::vector<fs::path> secrets{options.download, out};
    if (!options.assignment.empty()) secrets.emplace_back(options.assignment);
    const Marker marker(store.seed(), secrets, options.allows_gaps);
    forget_regraded(options, wanted, download, shard, store);
    const BatchCount count = run_batch(share_of(download, shard), assignment, marker, store,
                                       options.jobs > 0 ? options.jobs : usable_cores());
    say(fmt::format("Judged {} in {:.0f} s, and {} needed no judging again. {}", counted(count.done, "file"),
                    timer.seconds(), count.known, isolation_text(marker.machine())));
    if (count.was_interrupted) {
      say("Stopped. Nothing that was finished is lost: the same command goes on from here.");
      return could_not_run;
    }
    if (!options.shard.empty()) {
      say(fmt::format(
          "Shard {} is done. When all are, run the same command with --merge in place of --shard.",
          options.shard));
      return all_well;
    }
  }
  const long unmarked =
      write_reports(out, download, assignment, store, decisions, gradebook ? &*gradebook : nullptr);
  if (unmarked == 0) return all_well;
  print("\n");
  say(fmt::format("No shard has marked {}. Run the shards that failed, or this command without --merge.",
                  counted(unmarked, "file")));
  return could_not_run;
}

}  // namespace convlab::grading
