#include "tools/convlab/verbs/grade/sheet.hpp"

#include <algorithm>
#include <utility>

#include "system/input_error.hpp"
#include "system/pattern.hpp"
#include "system/process.hpp"
#include "system/text.hpp"

namespace convlab::grading {
namespace {

constexpr std::size_t largest_sheet = 32 * mebibyte;
constexpr std::size_t longest_number = 40;

std::string trimmed(std::string_view text) {
  for (bool is_done = false; !std::exchange(is_done, true);) {
    for (const std::string_view space : {" ", "\t", "\u00A0"}) {
      for (; text.starts_with(space); is_done = false) text.remove_prefix(space.size());
      for (; text.ends_with(space); is_done = false) text.remove_suffix(space.size());
    }
  }
  return std::string(text);
}

// It ends at a separator, a line's end or the file's.
SheetField field_from(std::string_view bytes, std::size_t begin, char separator) {
  std::string text;
  std::size_t at = std::min(bytes.find_first_not_of(' ', begin), bytes.size());
  for (bool is_reopened = false; bytes.substr(at).starts_with('"'); is_reopened = true) {
    const std::size_t close = bytes.find('"', at + 1);
    if (close == std::string_view::npos)
      throw InputError("a quotation mark in line {} is never closed",
                       std::ranges::count(bytes.substr(0, at), '\n') + 1);
    text.append(is_reopened ? "\"" : "").append(bytes.substr(at + 1, close - at - 1));
    at = close + 1;
  }
  const std::size_t end = std::min(bytes.find_first_of(std::string{separator, '\r', '\n'}, at), bytes.size());
  return {trimmed(text.append(bytes.substr(at, end - at))), begin, end};
}

std::string as_field(std::string text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && contains("=+-@\t\r", text.substr(first, 1))) text.insert(0, "'");
  // Some spreadsheets split at semicolons too.
  if (text.find_first_of(",;\"\n") == std::string::npos) return text;
  return '"' + replaced(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string read_sheet(const fs::path& file) {
  std::string bytes = read_file(file, largest_sheet);
  if (bytes.find('\0') != std::string::npos)
    throw InputError("{} is UTF-16 or a spreadsheet's own format: save it as CSV, in UTF-8",
                     display_path(file));
  return bytes;
}

std::vector<SheetRow> parse_sheet(std::string_view bytes, char separator) {
  std::vector<SheetRow> rows;
  SheetRow row;
  std::size_t at = 0;
  while (bytes.substr(at).starts_with(byte_order_mark)) at += byte_order_mark.size();
  for (; at <= bytes.size(); ++at) {
    at = row.emplace_back(field_from(bytes, at, separator)).end;
    if (at < bytes.size() && bytes[at] == separator) continue;
    if (std::ranges::any_of(row, [](const SheetField& field) { return !field.text.empty(); }))
      rows.push_back(row);
    row.clear();
  }
  return rows;
}

const std::string& field_at(const SheetRow& row, std::optional<std::size_t> column) {
  static const std::string none;
  return column && *column < row.size() ? row[*column].text : none;
}

std::optional<std::size_t> column_called(const SheetRow& row,
                                         std::initializer_list<std::string_view> headings) {
  const auto found = std::ranges::find_if(row, [&](const SheetField& field) {
    return std::ranges::count(headings, replaced(lower_case(field.text), "_", " ")) > 0;
  });
  return found == row.end() ? std::nullopt : std::optional<std::size_t>(found - row.begin());
}

std::optional<SheetNumber> number_in(const std::string& text) {
  static const Pattern plain(R"((\d+)()(?:([.,])(\d+))?)");
  static const Pattern grouped(R"(([1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)([.,])(\d+))?)");
  const std::string spaced = replaced(replaced(text, "\u00A0", " "), "\u202F", " ");
  if (spaced.size() > longest_number) return std::nullopt;
  const Match as_plain = plain.match(spaced);
  const Match as_grouped = grouped.match(spaced);
  const Match& parts = as_grouped ? as_grouped : as_plain;
  if (!parts) return std::nullopt;
  const std::string whole = as_grouped ? replaced(parts[1], parts[2], "") : parts[1];
  return SheetNumber{std::stod(whole + "." + parts[4]), parts.has(3) ? parts[3].front() : '\0',
                     as_grouped && as_plain};
}

std::string sheet_line(const std::vector<std::string>& fields) {
  std::vector<std::string> written;
  written.reserve(fields.size());
  for (const std::string& field : fields) written.push_back(as_field(field));
  return join(written, ",") + "\n";
}

}  // namespace convlab::grading
