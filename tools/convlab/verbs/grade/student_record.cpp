#include "tools/convlab/verbs/grade/student_record.hpp"

#include "curriculum/installation.hpp"
#include "system/input_error.hpp"
#include "tools/convlab/verbs/grade/decisions.hpp"
#include "tools/convlab/verbs/grade/decisions_file.hpp"
#include "tools/convlab/verbs/grade/student_page.hpp"
#include "tools/convlab/workbook/stale_build.hpp"

namespace convlab::grading {
namespace {

Json or_null(std::optional<double> points) {
  return points ? Json(*points) : Json();
}

Json record_of(const Mark& mark) {
  const Exercise& exercise = mark.task->exercise;
  Json record{{"id", exercise.id()},
              {"status", mark.status()},
              {"mark", or_null(mark.earned())},
              {"judged_mark", or_null(mark.judged())},
              {"max_mark", mark.task->worth()},
              {"weight", mark.task->weight},
              {"cpu_seconds", exercise.cpu_seconds},
              {"memory_mib", exercise.memory_mib}};
  if (!mark.why_undecided.empty()) record["why_undecided"] = mark.why_undecided;
  if (mark.file != nullptr) record.update({{"origin", mark.file->origin}, {"sha256", mark.file->sha256}});
  if (mark.check) record["check"] = to_json(*mark.check);
  if (mark.timing) record["timing"] = to_json(*mark.timing);
  return record;
}

Json record_of(const Marks& marks, const Assignment& assignment, std::uint64_t seed) {
  const Student& student = marks.submission->student;
  Json record{{"format", stored_format},
              {"student", student.label},
              {"platform_id", student.id},
              {"name", student.full_name},
              {"section", student.section},
              {"team", marks.submission->team},
              {"commit", marks.submission->commit},
              {"assignment", assignment.title},
              {"seed", seed},
              {"total", or_null(marks.total())},
              {"max_total", assignment.worth()},
              {"excused", marks.has(Decision::Kind::excused)},
              {"decisions", Json::array()},
              {"notices", Json::array()},
              {"exercises", Json::array()}};
  for (const Decision& decision : marks.submission->decisions) {
    record["decisions"].push_back({{"kind", decision_kinds.at(static_cast<std::size_t>(decision.kind))},
                                   {"text", decision_text(decision)}});
  }
  for (const Notice& notice : marks.notices)
    record["notices"].push_back({{"kind", name_of(notice.kind)}, {"text", notice.text}});
  for (const Mark& mark : marks.marks) record["exercises"].push_back(record_of(mark));
  return record;
}

// As candidates/2/01_naive/conv2d.cpp, for the second file that a notice names.
void write_candidates(const fs::path& folder, const Submission& submission, const Exercise& exercise) {
  const auto candidates = submission.candidates.find(exercise.id());
  if (candidates == submission.candidates.end()) return;
  int number = 0;
  for (const HandedIn& file : candidates->second) {
    const fs::path copy = folder / std::to_string(++number) / exercise.file();
    if (!file.work_folder.empty()) write_if_changed(copy, read_file(file.work_folder / exercise.file()));
  }
}

void say_what_differs(const Json& then, const Json& now, std::set<std::string>& said) {
  for (const auto& fact : then.at("toolchain").items()) {
    const Json today = now.at("toolchain").value(fact.key(), Json());
    if (today != fact.value() && said.insert(fact.key()).second)
      print(printable(
          fmt::format("The {} was {}, and is now {}.\n", fact.key(), fact.value().dump(), today.dump())));
  }
}

}  // namespace

void write_student_folder(Outputs& outputs, const Marks& marks, const std::string& feedback,
                          const Assignment& assignment, std::uint64_t seed) {
  const fs::path folder = fs::path("students") / marks.submission->student.label;
  outputs.write(folder / "feedback.txt", feedback);
  outputs.write(folder / "record.json", json_text(record_of(marks, assignment, seed)));
  write_if_changed(outputs.folder() / folder / "code.html", student_page(marks, assignment));
  for (const Mark& mark : marks.marks) {
    const std::string name = mark.task->exercise.file();
    if (mark.file != nullptr)
      outputs.write(folder / "files" / name, read_file(mark.file->work_folder / name));
    write_candidates(outputs.folder() / folder / "candidates", *marks.submission, mark.task->exercise);
  }
}

std::optional<Notice> change_since_record(const fs::path& folder, const Marks& marks,
                                          const Assignment& assignment) {
  if (!fs::exists(folder / "record.json")) return std::nullopt;
  const Json record = parse_json<Json>(read_file(folder / "record.json"), BadJson::is_discarded);
  if (!record.is_object() || !record.value("total", Json()).is_number()) return std::nullopt;
  const std::string before = out_of(record["total"].get<double>(), record.value("max_total", 0.0));
  const std::string now =
      marks.has(Decision::Kind::excused) ? "excused" : out_of(marks.total(), assignment.worth());
  if (before == now) return std::nullopt;
  return Notice{Notice::Kind::changed,
                fmt::format("The total was {} in the last run, and is now {}.", before, now)};
}

Exit replay(const fs::path& record, bool allows_gaps) try {
  const fs::path file = fs::is_directory(record) ? record / "record.json" : record;
  const fs::path files = fs::absolute(file).parent_path() / "files";
  const Json stored = read_stored(file);
  const Json& entries = stored.at("exercises");
  require_checks_built();
  const Course course(course_folder("chapters"));
  const Marker marker(stored.at("seed"), {file}, allows_gaps);
  std::set<std::string> said;
  long differences = 0;
  for (const Json& entry : entries) {
    if (!entry.contains("check")) continue;
    Exercise exercise = course.select_one(entry.at("id"));
    exercise.cpu_seconds = entry.at("cpu_seconds");
    exercise.memory_mib = entry.at("memory_mib");
    if (sha256_of(read_file(files / exercise.file())) != entry.at("sha256").get<std::string>())
      throw InputError("{} is not the file that was marked: its hash differs",
                       display_path(files / exercise.file()));
    const Result then = result_from(entry.at("check"));
    say_what_differs(then.machine, marker.machine(), said);
    const Result now = marker.check({&exercise, files});
    const bool is_same = now.status == then.status && now.points == then.points;
    print(fmt::format("{} {:<32} {}, {}", is_same ? "=" : "≠", exercise.id(), status_name(now.status),
                      counted(now.points, "point")));
    print(is_same ? "\n"
                  : fmt::format("; it was {}, {}\n{}", status_name(then.status),
                                counted(then.points, "point"), now.message));
    if (entry.contains("timing")) print("    Its timing is not repeated: use grade --regrade-student.\n");
    differences += is_same ? 0 : 1;
  }
  print(differences == 0 ? "Every verdict is as recorded.\n"
                         : counted(differences, "verdict") + " changed.\n");
  return differences == 0 ? all_well : found_against;
} catch (const Json::exception&) {
  throw InputError("{} is not a student's record.json", display_path(record));
}

}  // namespace convlab::grading
