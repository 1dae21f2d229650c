#include "tools/convlab/reports/verdict_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "system/text.hpp"

namespace convlab {
namespace {

constexpr std::size_t printed_lines_shown = 8;
constexpr std::size_t picture_lines_shown = 14;
constexpr std::size_t longest_line = 200;

Ink ink_of(Status status) {
  if (status == Status::passed) return Ink::green;
  return status == Status::todo || exit_for(status) != found_against ? Ink::yellow : Ink::red;
}

std::string mark_of(Status status, const Style& style) {
  const Ink ink = ink_of(status);
  return style.paint(ink, ink == Ink::green ? "✓" : ink == Ink::red ? "✗" : "○");
}

std::string heading(const Exercise& exercise, Status status, const fs::path& file, const Style& style) {
  return style.spread(fmt::format("{} {}  {}", mark_of(status, style), style.paint(Ink::bold, exercise.id()),
                                  style.paint(ink_of(status), status_name(status))),
                      printable(display_path(file)));
}

// Text that keeps its own layout, cut to fit a screen.
std::string block(std::string_view text, std::size_t most_lines, int indent) {
  const std::vector<std::string> lines = split(printable(text));
  std::string shown;
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i) {
    std::size_t end = std::min(lines[i].size(), longest_line);
    while (end > 0 && (lines[i][end] & 0xC0) == 0x80) --end;  // Not in the middle of a character.
    const std::string line = lines[i].substr(0, end) + (end < lines[i].size() ? " ..." : "");
    shown += std::string(indent, ' ') + line + "\n";
  }
  if (lines.size() <= most_lines) return shown;
  return shown + std::string(indent, ' ') + "... and " +
         counted(static_cast<long>(lines.size() - most_lines), "more line") + "\n";
}

// The student's line. A TODO is read as prose, with the rest of its comment.
std::string quote(const std::string& text, int number, const Style& style) {
  const std::vector<std::string> lines = split(text);
  if (number > std::ssize(lines)) return {};
  const std::string& line = lines[number - 1];
  if (!contains(line, "// TODO")) return block(fmt::format("{:>5} | {}", number, line), 1, 0);
  std::string prose = line.substr(line.find("TODO"));
  for (auto next = lines.begin() + number; next != lines.end() && contains(*next, "//  "); ++next) {
    prose += " " + next->substr(std::min(next->find_first_not_of("/ "), next->size()));
  }
  return style.wrap(printable(prose), 4);
}

std::string failure_text(const Failure& failure, const std::string& case_line, const fs::path& file,
                         const std::string& source, const Style& style) {
  std::string text = "\n" + style.wrap(printable(case_line)) + style.wrap(printable(failure.summary));
  if (failure.location.line > 0) {
    const std::string place = fmt::format("{}:{}", printable(display_path(file)), failure.location.line);
    text += "\n  " + style.paint(Ink::cyan, place) + "\n";
  }
  if (failure.location.line > 0 && failure.status == Status::compile_error && !failure.picture.empty()) {
    text += block(failure.picture, picture_lines_shown, 0);  // The compiler has quoted the line.
  } else {
    for (const int line : std::set{failure.location.line, failure.other_line})
      text += line > 0 ? quote(source, line, style) : "";
    if (!failure.picture.empty()) text += "\n" + block(failure.picture, picture_lines_shown, 6);
  }
  if (!failure.diagnosis.empty()) text += "\n" + style.paint(Ink::bold, style.wrap(failure.diagnosis));
  return text;
}

std::string printed_text(const CallRecord& call, const Style& style) {
  if (call.printed.empty()) return {};
  return "\n  " + style.paint(Ink::dim, "In one call, your code printed:") + "\n" +
         block(call.printed, printed_lines_shown, 4);
}

std::string parts_line(const Verdict& verdict, const Style& style) {
  std::string full_lines;
  std::string parts;
  for (const PartResult& part : verdict.parts) {
    const std::string next = fmt::format(
        "  {} {}", mark_of(part.failure ? part.failure->status : Status::passed, style), part.name);
    if (!parts.empty() && style.width > 0 && columns_of(parts + next) > style.width)
      full_lines += std::exchange(parts, "") + "\n";
    parts += next;
  }
  if (parts.empty()) parts = "  " + verdict.exercise->title;
  return full_lines +
         style.spread(parts, fmt::format("{}/{} points", verdict.points, verdict.exercise->max_points()));
}

}  // namespace

std::string verdict_heading(const Verdict& verdict, const Style& style) {
  return heading(*verdict.exercise, verdict.status(), verdict.file, style);
}

std::string verdict_text(const Verdict& verdict, const Style& style) {
  const Exercise& exercise = *verdict.exercise;
  std::string text = verdict_heading(verdict, style) + parts_line(verdict, style);
  if (verdict.failure) {
    const Failure& failure = *verdict.failure;
    const bool has_case =
        !failure.input.empty() && failure.status != Status::todo && failure.status != Status::compile_error;
    const std::string case_line =
        has_case ? fmt::format("Smallest failing case: {}   (--seed={})", failure.input, verdict.seed) : "";
    text += failure_text(failure, case_line, verdict.file, verdict.source.text, style);
    if (failure.status == Status::todo) {
      text += "\n" + style.wrap(fmt::format("Read \"{}\" in {}, then edit the file and save it.",
                                            exercise.section, printable(display_path(exercise.lesson()))));
    }
  } else if (exercise.speed) {
    text += "\n" + style.wrap(fmt::format("Correct. The other {} points are for speed: convlab bench {}",
                                          exercise.max_points() - exercise.check_points(), exercise.name));
  }
  if (!verdict.card.empty())
    text += "\n" + style.wrap("It passed in the simulator. This verdict is from the " + verdict.card + ".");
  text += printed_text(verdict.call(), style);
  if (verdict.module && !verdict.module->warnings.empty()) {
    text += "\n  " + style.paint(Ink::dim, "The compiler warns:") + "\n" +
            style.wrap(printable(verdict.module->warnings), 4);
  }
  std::set<std::string> warnings;
  for (const PartResult& part : verdict.parts) warnings.insert(part.warnings.begin(), part.warnings.end());
  if (!warnings.empty()) text += "\n  " + style.paint(Ink::dim, "The simulator warns:") + "\n";
  for (const std::string& warning : warnings) text += style.wrap(printable(warning), 4);
  return text;
}

std::string run_failure_text(const Exercise& exercise, const Failure& failure, const WorkFolder& folder,
                             const Style& style) {
  // The line may be in a file that this exercise uses.
  const fs::path file =
      failure.location.line > 0 ? folder.root() / failure.location.file : folder.file(exercise);
  const std::string source = failure.location.line > 0 ? normalised(read_file(file)) : "";
  return heading(exercise, failure.status, file, style) +
         failure_text(failure, failure.input, file, source, style) + printed_text(failure.call, style);
}

std::string standings_text(const Course& course, const std::vector<Standing>& standings,
                           const Exercise* current, const Style& style) {
  std::string text;
  int earned = 0;
  int possible = 0;
  for (const Chapter& chapter : course.chapters()) {
    const auto is_in_chapter = [&](const Standing& each) { return each.exercise->chapter == chapter.name; };
    if (std::ranges::none_of(standings, is_in_chapter)) continue;
    text += style.paint(Ink::bold, chapter.name + "  " + chapter.title) + "\n";
    for (const Standing& standing : standings) {
      const Exercise& exercise = *standing.exercise;
      if (!is_in_chapter(standing)) continue;
      text +=
          fmt::format("{} {} {:<16} {:>2}/{:<2}  {}  {}\n", &exercise == current ? ">" : " ",
                      mark_of(standing.status, style), exercise.name, standing.earned, exercise.max_points(),
                      style.paint(ink_of(standing.status), fmt::format("{:<7}", standing.describe())),
                      style.paint(Ink::dim, exercise.title));
      earned += standing.earned;
      possible += exercise.max_points();
    }
  }
  return text +
         fmt::format("\n{} exercises, {}/{} points\n", progress_bar(standings, style), earned, possible);
}

std::string progress_bar(const std::vector<Standing>& standings, const Style& style) {
  const long passed = std::ranges::count(standings, Status::passed, &Standing::status);
  return fmt::format("{} {}/{}", bar_of(passed, std::ssize(standings), style), passed, standings.size());
}

}  // namespace convlab
