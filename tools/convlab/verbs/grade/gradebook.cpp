#include "tools/convlab/verbs/grade/gradebook.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

#include "system/input_error.hpp"

namespace convlab::grading {
namespace {

constexpr std::size_t largest_sheet = 32 * mebibyte;

const std::string& field_at(const SheetRow& row, std::size_t column) {
  static const std::string none;
  return column < row.size() ? row[column].text : none;
}

bool reads_as(const std::string& text, const std::regex& pattern) {
  return text.size() < 1000 && std::regex_match(text, pattern);
}

bool is_number(const std::string& text) {
  static const std::regex pattern(R"(\d+([.,]\d+)?)");
  return reads_as(text, pattern);
}

// As "Participant 123", in any language. It must not be several fields, split by the wrong separator.
bool is_participant(const std::string& text) {
  static const std::regex pattern(R"([^\d,;\t]+\d+)");
  return reads_as(text, pattern);
}

// Canvas's "123" and Moodle's "Participant 123" both give "123". A spreadsheet may have saved "123.0".
std::string id_in(const std::string& text) {
  const std::size_t begin = std::min(text.find_first_of("0123456789"), text.size());
  return text.substr(begin, text.find_first_not_of("0123456789", begin) - begin);
}

std::optional<std::size_t> column_called(const SheetRow& row, const std::string& heading) {
  const auto found =
      std::ranges::find(row, heading, [](const SheetField& field) { return lower_case(field.text); });
  return found == row.end() ? std::nullopt : std::optional<std::size_t>(found - row.begin());
}

}  // namespace

Gradebook::Gradebook(const fs::path& file, const std::string& column, const std::string& title)
    : name_(display_path(file)), bytes_(read_file(file, largest_sheet)) {
  if (bytes_.find('\0') != std::string::npos)
    throw InputError("{} is UTF-16 or a spreadsheet's own format: save it as CSV, in UTF-8", name_);
  for (const char separator : {',', ';', '\t'}) {
    separator_ = separator;
    std::vector<SheetRow> rows = parse_sheet(bytes_, separator);
    std::erase_if(rows, [](const SheetRow& row) {
      return std::ranges::all_of(row, [](const SheetField& field) { return field.text.empty(); });
    });
    if (read_as_canvas(rows, column, title) || read_as_moodle(rows, column)) return;
  }
  throw InputError(
      "{} is neither a Canvas gradebook, with Student and ID columns, nor a Moodle grading worksheet, whose "
      "rows "
      "start as 'Participant 123'",
      name_);
}

bool Gradebook::read_as_canvas(std::vector<SheetRow> rows, const std::string& column,
                               const std::string& title) {
  const auto top = std::ranges::find_if(rows, [](const SheetRow& row) {
    return column_called(row, "id") && (column_called(row, "student") || column_called(row, "section"));
  });
  if (top == rows.end()) return false;
  headings_ = *top;
  id_column_ = *column_called(headings_, "id");
  name_column_ = column_called(headings_, "student").value_or(0);
  login_columns_ = {id_column_, name_column_};
  std::vector<std::size_t> assignments;
  for (std::size_t i = 0; i < headings_.size(); ++i) {
    static const std::regex assignment(R"([^]* \(\d+\))");
    if (reads_as(headings_[i].text, assignment)) assignments.push_back(i);
    if (lower_case(headings_[i].text).starts_with("sis ")) login_columns_.push_back(i);
  }
  const auto has_title = [&](std::size_t i) {
    return lower_case(headings_[i].text).starts_with(lower_case(title) + " (");
  };
  choose_column(assignments, column.empty() && std::ranges::any_of(assignments, has_title) ? title : column);

  for (auto row = top + 1; row != rows.end(); ++row) {
    if (!id_in(field_at(*row, id_column_)).empty()) {
      students_.push_back(std::move(*row));
    } else if (students_.empty()) {
      read_maximum(field_at(*row, mark_column_));  // The row of Points Possible.
    }
  }
  return true;
}

// Moodle translates its headings, so the columns are known by what is in them.
bool Gradebook::read_as_moodle(std::vector<SheetRow> rows, const std::string& column) {
  const auto is_student = [](const SheetRow& row) {
    return std::ranges::count_if(row, [](const SheetField& field) { return !field.text.empty(); }) > 2 &&
           is_participant(row.front().text);
  };
  const auto first = std::ranges::find_if(rows, is_student);
  if (first == rows.begin() || first == rows.end()) return false;
  headings_ = *(first - 1);
  std::copy_if(first, rows.end(), std::back_inserter(students_), is_student);
  name_column_ = 1;

  // The grade is just before its maximum, which is the last column with one number all the way down.
  std::optional<std::size_t> maximum;
  std::vector<std::size_t> all;
  for (std::size_t i = 1; i < headings_.size(); ++i) {
    all.push_back(i);
    const std::string& text = field_at(students_.front(), i);
    const auto is_same = [&](const SheetRow& row) { return field_at(row, i) == text; };
    if (i > 1 && is_number(text) && std::ranges::all_of(students_, is_same)) maximum = i;
  }
  if (!column.empty()) {
    choose_column(all, column);
  } else if (const auto grade = column_called(headings_, "grade"); grade || maximum) {
    mark_column_ = grade ? *grade : *maximum - 1;
  } else {
    choose_column(all, "");
  }
  if (maximum == mark_column_ + 1) read_maximum(field_at(students_.front(), *maximum));
  for (std::size_t i = 1; i < mark_column_; ++i) login_columns_.push_back(i);
  return true;
}

void Gradebook::choose_column(const std::vector<std::size_t>& columns, const std::string& wanted) {
  std::vector<std::string> headings;
  std::vector<std::size_t> whole;
  std::vector<std::size_t> partial;
  const std::string part = lower_case(wanted);
  for (const std::size_t i : columns) {
    headings.push_back("'" + legible(headings_[i].text) + "'");
    const std::string heading = lower_case(headings_[i].text);
    if (heading == part || heading.starts_with(part + " (")) whole.push_back(i);
    if (contains(heading, part)) partial.push_back(i);
  }
  const std::vector<std::size_t>& found = whole.empty() ? partial : whole;
  if (columns.empty())
    throw InputError(
        "{} has no assignment's column, such as 'Homework (123)': make the assignment, and export again",
        name_);
  if (found.size() != 1)
    throw InputError("say with --column which column of {} to fill: {}", name_,
                     first_few(headings, 20, ", "));
  mark_column_ = found.front();
}

void Gradebook::read_maximum(const std::string& text) {
  if (!is_number(text)) return;
  // Where a sheet has semicolons, it is because numbers there have commas.
  has_decimal_commas_ = contains(text, ",") || (separator_ == ';' && !contains(text, "."));
  if (const double maximum = std::stod(replaced(text, ",", ".")); maximum > 0) maximum_ = maximum;
}

std::vector<std::size_t> Gradebook::rows_of(const Student& student) const {
  const std::string label = lower_case(student.label);
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < students_.size(); ++i) {
    const auto is_login = [&](std::size_t column) {
      const std::string login = lower_case(field_at(students_[i], column));
      return login == label || login.starts_with(label + "@");
    };
    const std::string id = id_in(field_at(students_[i], id_column_));
    if (student.id.empty() ? id == label || std::ranges::any_of(login_columns_, is_login) : id == student.id)
      found.push_back(i);
  }
  return found;
}

std::string Gradebook::field_for(double total, double max_total) const {
  const double scaled = maximum_ && max_total > 0 ? total * *maximum_ / max_total : total;
  std::string number = points_text(std::round(scaled * 100) / 100);
  if (!has_decimal_commas_ || !contains(number, ".")) return number;
  return fmt::format("{0}{1}{0}", separator_ == ',' ? "\"" : "", replaced(number, ".", ","));
}

std::string Gradebook::filled(ClassSummary& summary) const {
  std::multimap<std::size_t, const ClassRow*> claims;
  for (const ClassRow& row : summary.rows) {
    const std::vector<std::size_t> found = rows_of(row.student);
    const auto has_same_id = [&](std::size_t i) {
      return field_at(students_[i], id_column_) == field_at(students_[found.front()], id_column_);
    };
    if (found.empty()) {
      summary.needs.push_back(
          {row.student.label, {Notice::Kind::missing, "The gradebook has no row with this student's id."}});
    } else if (!std::ranges::all_of(found, has_same_id)) {
      summary.needs.push_back(
          {row.student.label,
           {Notice::Kind::ambiguous, "Several rows of the gradebook could be this student's."}});
    } else {
      for (const std::size_t i : found) claims.emplace(i, &row);
    }
  }

  std::string sheet;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < students_.size(); ++i) {
    const SheetRow& fields = students_[i];
    if (claims.count(i) != 1) {
      summary.needs.push_back(
          {legible(field_at(fields, name_column_)),
           claims.contains(i)
               ? Notice{Notice::Kind::ambiguous, "Several submissions have this row of the gradebook."}
               : Notice{Notice::Kind::missing, "In the gradebook, with no submission."}});
      continue;
    }
    const ClassRow& row = *claims.find(i)->second;
    // A download from Moodle does not say so, and its worksheet does.
    static const std::regex late(R"(.* - .* late\b.*)");
    for (std::size_t column = name_column_ + 1; column < mark_column_; ++column) {
      if (reads_as(field_at(fields, column), late))
        summary.needs.push_back({row.student.label, {Notice::Kind::late, legible(field_at(fields, column))}});
    }
    const std::optional<double> total = row.total;
    if (!total) continue;
    // A spreadsheet may have dropped a row's last, empty fields.
    const bool is_short = fields.size() <= mark_column_;
    sheet.append(bytes_, copied, (is_short ? fields.back().end : fields[mark_column_].begin) - copied);
    if (is_short) sheet.append(mark_column_ + 1 - fields.size(), separator_);
    sheet += field_for(*total, summary.assignment.worth());
    copied = is_short ? fields.back().end : fields[mark_column_].end;
  }
  return sheet + bytes_.substr(copied);
}

std::string Gradebook::describe(double max_total) const {
  std::string text = fmt::format("the totals in '{}'", legible(headings_[mark_column_].text));
  if (!maximum_ || *maximum_ == max_total) return text;
  return fmt::format("{}, scaled from {} to {}", text, points_text(max_total), points_text(maximum_));
}

}  // namespace convlab::grading
