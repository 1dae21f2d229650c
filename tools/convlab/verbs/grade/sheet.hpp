// CSV files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace convlab::grading {

struct SheetField {
  std::string text;
  std::size_t begin = 0;  // Its bytes in the file, quotes included.
  std::size_t end = 0;
};

using SheetRow = std::vector<SheetField>;

// Empty lines are left out.
std::vector<SheetRow> parse_sheet(std::string_view bytes, char separator);

// One line. Text that a spreadsheet would take for a formula gets an apostrophe.
std::string sheet_line(const std::vector<std::string>& fields);

}  // namespace convlab::grading
