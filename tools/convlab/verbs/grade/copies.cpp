#include "tools/convlab/verbs/grade/copies.hpp"

#include "system/parallel.hpp"
#include "tools/convlab/code/comparison.hpp"
#include "tools/convlab/code/likeness.hpp"
#include "tools/convlab/terminal/activity.hpp"
#include "tools/convlab/verbs/grade/html.hpp"

namespace convlab::grading {
namespace {

using code::Likeness;
using File = CopySearch::File;
using Strength = Likeness::Strength;

constexpr long ordinary_files_that_count = 3;
constexpr std::size_t most_with_one_wrong_answer = 3;
// The search takes time in proportion to the square of this.
constexpr std::size_t most_compared = 2000;
constexpr const char* course_texts = "the course's own code";

struct Evidence {
  Strength strength;
  std::string summary;
  std::string html;
};

// By the label of a student, and of another student or else `course_texts`.
using Cases = std::multimap<std::pair<std::string, std::string>, Evidence>;

std::string side_by_side(const std::string& heading, const code::Text& left, const code::Text& right,
                         const Likeness& likeness) {
  return fmt::format(
      "<h2>{}</h2>\n<div class=beside><div><h3>{}</h3>{}</div><div><h3>{}</h3>{}</div></div>\n",
      as_html(heading), as_html(left.name), code_listing(left.code, likeness.lines), as_html(right.name),
      code_listing(right.code, likeness.other_lines));
}

void add_evidence(Cases& cases, const std::vector<File>& files, const Likeness& likeness,
                  const std::string& summary, const std::string& detail = "") {
  const auto text_of = [](const File& file) {
    return code::Text{file.submission->student.label, read_file(file.path)};
  };
  const std::string& team = files[likeness.file].submission->team;
  if (likeness.source == nullptr && !team.empty() && team == files[likeness.other].submission->team) return;
  const code::Text left = text_of(files[likeness.file]);
  const code::Text right = likeness.source != nullptr ? *likeness.source : text_of(files[likeness.other]);
  cases.insert({{left.name, likeness.source != nullptr ? course_texts : right.name},
                {likeness.strength, summary, side_by_side(summary + detail, left, right, likeness)}});
}

Cases equal_wrong_answers(const Exercise& exercise, const std::vector<File>& files) {
  std::map<std::string, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < files.size(); ++i) groups[files[i].wrong_answer].push_back(i);
  Cases cases;
  for (const auto& [answer, group] : groups) {
    if (answer.empty() || group.size() > most_with_one_wrong_answer) continue;
    for (std::size_t i = 0; i < group.size(); ++i) {
      for (std::size_t j = i + 1; j < group.size(); ++j)
        add_evidence(cases, files, {group[i], group[j], nullptr, Strength::strong},
                     exercise.name + " gives the same wrong numbers", ". " + answer);
    }
  }
  return cases;
}

struct Findings {
  Cases cases;
  std::set<std::string> with_common_code;
};

Findings alike_code(const Exercise& exercise, const std::vector<File>& files) {
  std::vector<std::string> texts(files.size());
  std::ranges::transform(files, texts.begin(),
                         [](const File& file) { return normalised(read_file(file.path)); });
  const code::Comparison comparison(exercise);
  Findings findings;
  for (const Likeness& likeness : comparison.likenesses(texts)) {
    if (likeness.strength == Strength::common) {
      findings.with_common_code.insert(files[likeness.file].submission->student.label);
      if (likeness.source == nullptr)
        findings.with_common_code.insert(files[likeness.other].submission->student.label);
    }
    add_evidence(
        findings.cases, files, likeness,
        likeness.source != nullptr
            ? fmt::format("{} is {}% like {}", exercise.name, likeness.percent, likeness.source->name)
            : fmt::format("{} is {}% alike", exercise.name, likeness.percent));
  }
  return findings;
}

void report_case(const fs::path& out, const std::string& student, const std::string& other,
                 std::vector<Evidence> evidence, std::vector<Need>& needs) {
  if (std::ranges::count(evidence, Strength::strong, &Evidence::strength) == 0 &&
      std::ranges::count(evidence, Strength::ordinary, &Evidence::strength) < ordinary_files_that_count)
    return;
  std::ranges::stable_sort(evidence, std::greater{}, &Evidence::strength);
  std::string html =
      "<p>This is evidence to read, and it has changed no mark. Highlighted lines are alike once names, "
      "comments and "
      "layout are set aside; the skeleton is not counted. Two people who ask the same AI can get code as "
      "alike as this.\n";
  std::vector<std::string> summaries;
  for (const Evidence& each : evidence) {
    html += each.html;
    summaries.push_back(each.summary);
  }
  const std::string page = fmt::format("similar/{}.html", digest(student + "/" + other).substr(0, 12));
  write_if_changed(out / page, still_page(student + " and " + other, html));
  const auto notice = [&](const std::string& like) {
    return Notice{Notice::Kind::similar,
                  fmt::format("Like {}: {}. See {}.", like, first_few(summaries, 6, "; "), page)};
  };
  const bool is_pair = other != course_texts;
  needs.push_back({student, notice(other), page, is_pair ? other : ""});
  if (is_pair) needs.push_back({other, notice(student), page, student});
}

}  // namespace

void CopySearch::add(const Marks& marks) {
  if (!marks.submission->shares.empty()) return;
  for (const Mark& mark : marks.marks) {
    if (mark.file == nullptr) continue;
    const bool is_unexplained =
        mark.check && mark.check->status == Status::wrong && mark.check->diagnosis.empty() &&
        contains(mark.check->summary, ", expected ") && !contains(mark.check->summary, " is 0,") &&
        !contains(mark.check->summary, "NaN");
    files_[mark.task->exercise.id()].push_back({marks.submission,
                                                mark.file->work_folder / mark.task->exercise.file(),
                                                is_unexplained ? mark.check->summary : ""});
  }
}

// Both tools choose files by their endings, and know none for CUDA or OpenCL.
void CopySearch::export_files(const fs::path& folder) const {
  fs::remove_all(folder);
  for (const Exercise* exercise : assignment_.exercises()) {
    if (!files_.contains(exercise->id())) continue;
    const std::string name = fmt::format("{}_{}.cpp", exercise->chapter, exercise->name);
    write_if_changed(folder / "base" / name, read_file(exercise->skeleton()));
    for (const File& file : files_.at(exercise->id())) {
      // MOSS takes no space in a name.
      write_if_changed(folder / "submissions" / replaced(file.submission->student.label, " ", "_") / name,
                       valid_utf8(normalised(read_file(file.path))));
    }
  }
}

std::vector<Need> CopySearch::report(const fs::path& out) const {
  const Activity activity("looking for copies");
  export_files(out / "for_moss_and_jplag");
  fs::remove_all(out / "similar");
  std::vector<const Exercise*> exercises = assignment_.exercises();
  std::erase_if(exercises, [&](const Exercise* each) { return !files_.contains(each->id()); });
  const bool is_too_large =
      std::ranges::any_of(files_, [](const auto& entry) { return entry.second.size() > most_compared; });
  std::vector<Need> needs;
  std::vector<Findings> findings(exercises.size());
  if (is_too_large || !code::can_find_stretches()) {
    needs.push_back(
        {"",
         {Notice::Kind::similar,
          fmt::format("The code was not compared, since {}. Other tools can read for_moss_and_jplag/.",
                      is_too_large ? fmt::format("the class has over {} students", with_commas(most_compared))
                                   : "similarity-tester is not installed (see docs/installing.md)")}});
  } else {
    in_parallel(exercises.size(), usable_cores(), [&](std::size_t i) {
      findings[i] = alike_code(*exercises[i], files_.at(exercises[i]->id()));
    });
  }
  Cases cases;
  for (std::size_t i = 0; i < exercises.size(); ++i) {
    cases.merge(findings[i].cases);
    cases.merge(equal_wrong_answers(*exercises[i], files_.at(exercises[i]->id())));
    const std::set<std::string>& many = findings[i].with_common_code;
    if (many.empty()) continue;
    needs.push_back(
        {"",
         {Notice::Kind::similar,
          fmt::format(
              "{} have nearly the same {} as many others. It is short, so they are not listed in pairs: {}.",
              counted(std::ssize(many), "student"), exercises[i]->name,
              join({many.begin(), many.end()}, ", "))}});
  }
  for (auto each = cases.begin(); each != cases.end();) {
    const auto [student, other] = each->first;
    std::vector<Evidence> evidence;
    for (const auto end = cases.upper_bound(each->first); each != end; ++each)
      evidence.push_back(each->second);
    report_case(out, student, other, evidence, needs);
  }
  return needs;
}

}  // namespace convlab::grading
