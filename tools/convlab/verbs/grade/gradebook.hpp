// The instructor's own sheet, exported from Canvas or Moodle.
#pragma once

#include "tools/convlab/verbs/grade/class_summary.hpp"
#include "tools/convlab/verbs/grade/sheet.hpp"

namespace convlab::grading {

class Gradebook {
 public:
  // `column` is a part of the heading to fill. Without one, the assignment's title may settle it. Throws
  // InputError if the sheet is of neither kind, or the column is not clear.
  Gradebook(const fs::path& file, const std::string& column, const std::string& title);

  // The sheet with each total in its field, and every other byte as it was. Students that are in only one of
  // the two are added to the summary's needs.
  std::string filled(ClassSummary& summary) const;

  // Which column that is, and how the totals are scaled.
  std::string describe(double max_total) const;

 private:
  bool read_as_canvas(std::vector<SheetRow> rows, const std::string& column, const std::string& title);
  bool read_as_moodle(std::vector<SheetRow> rows, const std::string& column);
  void choose_column(const std::vector<std::size_t>& columns, const std::string& wanted);
  void read_maximum(const std::string& text);
  std::vector<std::size_t> rows_of(const Student& student) const;
  std::string field_for(double total, double max_total) const;

  std::string name_;
  std::string bytes_;
  char separator_ = ',';
  SheetRow headings_;
  std::vector<SheetRow> students_;
  std::size_t name_column_ = 0;
  std::size_t id_column_ = 0;
  std::size_t mark_column_ = 0;
  std::vector<std::size_t> login_columns_;  // What a folder may be named for.
  std::optional<double> maximum_;
  bool has_decimal_commas_ = false;
};

}  // namespace convlab::grading
