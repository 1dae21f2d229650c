#include "tools/convlab/verbs/grade/gradebook_sheet.hpp"

#include <algorithm>
#include <span>

#include "system/input_error.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"

namespace convlab::grading {
namespace {

using Columns = std::vector<std::size_t>;

// A Pattern recurses on each letter.
std::string first_group(const std::string& text, const Pattern& pattern) {
  return text.size() < 1000 ? pattern.match(text)[1] : "";
}

// The number in "Participant 123", in any language. It must not be several fields, split by the wrong
// separator.
std::string participant_in(const std::string& text) {
  static const Pattern pattern(R"([^\d,;\t]+(\d+))");
  return first_group(text, pattern);
}

// "Homework 1 (5501)" gives "homework 1". A column that is no assignment's gives nothing.
std::string assignment_in(const std::string& heading) {
  static const Pattern pattern(R"(([^]*\S)[ _]*\(\d+\))");
  return lower_case(first_group(heading, pattern));
}

// "Homework 1" is no part of "Homework 10".
bool has_part(const std::string& heading, const std::string& part) {
  const auto is_digit = [&](std::size_t at) {
    return at < heading.size() && heading[at] >= '0' && heading[at] <= '9';
  };
  for (std::size_t at = heading.find(part); at != std::string::npos; at = heading.find(part, at + 1)) {
    const std::size_t end = at + part.size();
    if (!(is_digit(at - 1) && is_digit(at)) && !(is_digit(end - 1) && is_digit(end))) return true;
  }
  return false;
}

class GradebookReader {
 public:
  GradebookReader(const GradebookOptions& options, const std::string& title, GradebookSheet& sheet)
      : options_(options), title_(title), sheet_(sheet) {}

  bool read_as_canvas(const std::vector<SheetRow>& rows) {
    const auto top = std::ranges::find_if(rows, [](const SheetRow& row) {
      return column_called(row, {"id"}) && column_called(row, {"student", "section"});
    });
    if (top == rows.end()) return false;
    const SheetRow& headings = sheet_.headings = *top;
    sheet_.id_column = *column_called(headings, {"id"});
    const std::size_t name = column_called(headings, {"student", "lastname"}).value_or(0);
    const auto first_name = column_called(headings, {"firstname"});
    Columns logins{name};
    Columns assignments;
    for (std::size_t i = 0; i < headings.size(); ++i) {
      if (!assignment_in(headings[i].text).empty()) assignments.push_back(i);
      if (lower_case(headings[i].text).starts_with("sis")) logins.push_back(i);
    }
    if (assignments.empty())
      throw InputError(
          "{} has no assignment's column, such as 'Homework (123)': make the assignment, and export again",
          sheet_.name);
    choose_column(assignments);
    std::string maximum;
    for (const SheetRow& row : std::span(top + 1, rows.end())) {
      const std::string& id = field_at(row, sheet_.id_column);
      const std::string whole_name =
          first_name ? fmt::format("{}, {}", field_at(row, name), field_at(row, first_name))
                     : field_at(row, name);
      if (!canvas_id_in(id).empty()) {
        add_row(row, canvas_id_in(id), whole_name, logins);
      } else if (id.find_first_of("0123456789") != std::string::npos) {
        throw InputError(
            "in {}, the ID of '{}' is '{}', which is not a plain number: export the sheet again, and do not "
            "save it from a spreadsheet",
            sheet_.name, legible(whole_name), legible(id));
      } else if (column_called(row, {"points possible"}) ||
                 (sheet_.rows.empty() && maximum.empty() && number_in(field_at(row, sheet_.mark_column)))) {
        maximum = field_at(row, sheet_.mark_column);
      }
    }
    read_maximum(maximum, "it has no number in the row 'Points Possible'");
    return true;
  }

  // Moodle translates its headings. In another language, the columns are known by their order and contents.
  bool read_as_moodle(const std::vector<SheetRow>& rows) {
    auto top = std::ranges::find_if(
        rows, [](const SheetRow& row) { return row.size() > 2 && column_called(row, {"identifier"}); });
    sheet_.id_column = top != rows.end() ? *column_called(*top, {"identifier"}) : 0;
    const auto is_student = [&](const SheetRow& row) {
      return std::ranges::count_if(row, [](const SheetField& field) { return !field.text.empty(); }) > 2 &&
             !participant_in(field_at(row, sheet_.id_column)).empty();
    };
    const auto first = std::ranges::find_if(rows, is_student);
    if (first == rows.begin() || first == rows.end()) return false;
    const bool is_english = top != rows.end();
    const SheetRow& headings = sheet_.headings = is_english ? *top : *(first - 1);
    sheet_.platform = Platform::moodle;
    std::vector<SheetRow> students;
    std::copy_if(first, rows.end(), std::back_inserter(students), is_student);
    if (column_called(headings, {"scale"}))
      throw InputError(
          "{} is graded on a scale, and has no maximum grade: set the assignment's grade type to points, and "
          "export again",
          sheet_.name);

    const std::optional<std::size_t> maximum =
        is_english ? column_called(headings, {"maximum grade"}) : last_constant_number(students);
    const std::optional<std::size_t> grade =
        is_english ? column_called(headings, {"grade"}) : column_before(maximum, students);
    Columns others;
    for (std::size_t i = 0; i < headings.size(); ++i) {
      if (i != sheet_.id_column && i != maximum) others.push_back(i);
    }
    if (grade && options_.column.empty()) {
      sheet_.mark_column = *grade;
    } else {
      choose_by_part(others, options_.column);
    }
    sheet_.comment_column = is_english ? column_called(headings, {"feedback comments"}) : last_text(students);
    const std::size_t name =
        is_english ? column_called(headings, {"full name"}).value_or(sheet_.id_column) : 1;
    std::erase_if(others, [&](std::size_t i) {
      return i == sheet_.mark_column || i == sheet_.comment_column || (!is_english && i > sheet_.mark_column);
    });
    for (const SheetRow& row : students)
      add_row(row, participant_in(field_at(row, sheet_.id_column)), field_at(row, name), others);
    read_maximum(field_at(students.front(), maximum), "it has no column 'Maximum Grade'");
    for (const GradebookRow& row : sheet_.rows) {
      if (!field_at(row.fields, maximum).empty() &&
          field_at(row.fields, maximum) != field_at(students.front(), maximum))
        throw InputError(
            "in {}, the maximum grade of '{}' differs from the first row's: export the sheet again",
            sheet_.name, legible(row.name));
    }
    return true;
  }

 private:
  void add_row(const SheetRow& fields, const std::string& id, const std::string& name,
               const Columns& logins) {
    GradebookRow& row = sheet_.rows.emplace_back(GradebookRow{fields, id, name, {id}});
    for (const std::size_t column : logins) row.logins.push_back(field_at(fields, column));
  }

  std::optional<std::size_t> last_constant_number(const std::vector<SheetRow>& students) const {
    for (std::size_t i = sheet_.headings.size(); i-- > 2;) {
      const std::string& text = field_at(students.front(), i);
      if (number_in(text) &&
          std::ranges::all_of(students, [&](const SheetRow& row) { return field_at(row, i) == text; }))
        return i;
    }
    return std::nullopt;
  }

  // The feedback comes last. Without it, the last column has a date or a dash for everyone.
  std::optional<std::size_t> last_text(const std::vector<SheetRow>& students) const {
    const std::size_t last = sheet_.headings.size() - 1;
    const auto is_no_date = [&](const SheetRow& row) {
      static const Pattern date(R"((-|.*\d{4}.*\d[:.]\d\d.{0,5}))");
      return field_at(row, last).size() > 80 || first_group(field_at(row, last), date).empty();
    };
    return last >= sheet_.mark_column + 3 && std::ranges::any_of(students, is_no_date) ? std::optional(last)
                                                                                       : std::nullopt;
  }

  // The grade is just before its maximum. If that column holds words, the order is not Moodle's.
  static std::optional<std::size_t> column_before(std::optional<std::size_t> maximum,
                                                  const std::vector<SheetRow>& students) {
    const auto holds_grade = [&](const SheetRow& row) {
      return field_at(row, *maximum - 1).empty() || number_in(field_at(row, *maximum - 1));
    };
    return maximum && std::ranges::all_of(students, holds_grade) ? std::optional(*maximum - 1) : std::nullopt;
  }

  [[noreturn]] void ask_for_column(const std::string& problem, const Columns& columns) const {
    std::vector<std::string> headings;
    for (const std::size_t i : columns)
      headings.push_back(fmt::format("'{}'", legible(sheet_.headings[i].text)));
    throw InputError("{}say with --column which column of {} to fill: {}{}", problem, sheet_.name,
                     first_few(headings, 20, ", "),
                     sheet_.is_utf8 ? ""
                                    : ". The sheet is not UTF-8, so letters outside ASCII cannot be "
                                      "compared: save it as CSV, in UTF-8");
  }

  void choose_column(const Columns& assignments) {
    if (!options_.column.empty() || title_.empty()) return choose_by_part(assignments, options_.column);
    Columns found = assignments;
    std::erase_if(
        found, [&](std::size_t i) { return assignment_in(sheet_.headings[i].text) != lower_case(title_); });
    if (found.size() != 1)
      ask_for_column(fmt::format("the assignment is called '{}', and {} column is: ", legible(title_),
                                 found.empty() ? "no" : "more than one"),
                     assignments);
    sheet_.mark_column = found.front();
  }

  void choose_by_part(const Columns& columns, const std::string& wanted) {
    Columns whole;
    Columns partial;
    const std::string part = lower_case(wanted);
    for (const std::size_t i : columns) {
      const std::string heading = lower_case(sheet_.headings[i].text);
      if (!part.empty() && (heading == part || assignment_in(heading) == part)) whole.push_back(i);
      if (part.empty() || has_part(heading, part)) partial.push_back(i);
    }
    const Columns& found = whole.empty() ? partial : whole;
    if (found.size() != 1)
      ask_for_column(
          part.empty()
              ? ""
              : fmt::format("{} heading has '{}': ", found.empty() ? "no" : "more than one", legible(wanted)),
          columns);
    sheet_.mark_column = found.front();
  }

  void read_maximum(const std::string& text, const char* why_absent) {
    const std::optional<SheetNumber> number = number_in(text);
    const bool is_clear = number && !number->is_ambiguous && number->value > 0;
    // Where a sheet has semicolons, it is because numbers there have commas.
    sheet_.has_decimal_commas =
        number && number->decimal_mark != 0 ? number->decimal_mark == ',' : sheet_.separator == ';';
    if (is_clear && options_.maximum.value_or(number->value) != number->value)
      throw InputError("--maximum is {}, and {} says that '{}' is out of {}", *options_.maximum, sheet_.name,
                       sheet_.mark_heading(), legible(text));
    if (!is_clear && !options_.maximum) {
      throw InputError(
          "the maximum of '{}' in {} is in doubt: {}. Export the sheet again, or give the maximum with "
          "--maximum",
          sheet_.mark_heading(), sheet_.name,
          text.empty() ? why_absent : fmt::format("it is written '{}'", legible(text)));
    }
    sheet_.maximum = is_clear ? number->value : *options_.maximum;
  }

  const GradebookOptions& options_;
  const std::string& title_;
  GradebookSheet& sheet_;
};

}  // namespace

std::string canvas_id_in(const std::string& text) {
  static const Pattern pattern(R"('?0*(\d+)(?:[.,]00?)?)");
  return first_group(text, pattern);
}

GradebookSheet read_gradebook(const GradebookOptions& options, const std::string& title) {
  GradebookSheet sheet{.name = display_path(options.file), .bytes = read_sheet(options.file)};
  sheet.is_utf8 = code_points(sheet.bytes).has_value();
  GradebookReader reader(options, title, sheet);
  std::string damage;
  for (const char separator : sheet_separators) {
    sheet.separator = separator;
    std::vector<SheetRow> rows;
    try {
      rows = parse_sheet(sheet.bytes, separator);
    } catch (const InputError& error) {
      damage = error.what();  // Or the separator is another.
    }
    if (reader.read_as_canvas(rows) || reader.read_as_moodle(rows)) return sheet;
  }
  if (!damage.empty()) throw InputError("{} is damaged: {}", sheet.name, damage);
  throw InputError(
      "{} is neither a Canvas gradebook, with Student and ID columns, nor a Moodle grading worksheet, whose "
      "rows have identifiers such as 'Participant 123'",
      sheet.name);
}

}  // namespace convlab::grading
