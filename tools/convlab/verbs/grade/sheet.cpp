#include "tools/convlab/verbs/grade/sheet.hpp"

#include <csv.h>

#include "system/text.hpp"

namespace convlab::grading {
namespace {

struct SheetReader {
  std::vector<SheetRow> rows;
  SheetRow row;
  std::size_t begin = 0;
  std::size_t position = 0;

  static void end_field(void* text, std::size_t size, void* self) {
    SheetReader& reader = *static_cast<SheetReader*>(self);
    reader.row.push_back(
        {size > 0 ? std::string(static_cast<char*>(text), size) : "", reader.begin, reader.position});
    reader.begin = reader.position + 1;
  }

  static void end_row(int /*terminator*/, void* self) {
    SheetReader& reader = *static_cast<SheetReader*>(self);
    if (!reader.row.empty()) reader.rows.push_back(std::move(reader.row));
    reader.row.clear();
    reader.begin = reader.position + 1;
  }
};

std::string as_field(std::string text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && contains("=+-@\t\r", text.substr(first, 1))) text.insert(0, "'");
  // Some spreadsheets split at semicolons too.
  if (text.find_first_of(",;\"\n") == std::string::npos) return text;
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

}  // namespace

std::vector<SheetRow> parse_sheet(std::string_view bytes, char separator) {
  SheetReader reader;
  if (bytes.starts_with(byte_order_mark)) reader.begin = byte_order_mark.size();
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  // A byte at a time, so that the place of each field is known, and one can be changed with the rest
  // untouched.
  for (reader.position = reader.begin; reader.position < bytes.size(); ++reader.position)
    csv_parse(&parser, &bytes[reader.position], 1, SheetReader::end_field, SheetReader::end_row, &reader);
  csv_fini(&parser, SheetReader::end_field, SheetReader::end_row, &reader);
  csv_free(&parser);
  return reader.rows;
}

std::string sheet_line(const std::vector<std::string>& fields) {
  std::vector<std::string> written;
  written.reserve(fields.size());
  for (const std::string& field : fields) written.push_back(as_field(field));
  return join(written, ",") + "\n";
}

}  // namespace convlab::grading
