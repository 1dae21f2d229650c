/// @file
/// Lines and lists of text.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace convlab {

/// The text with no byte-order mark, and with Unix line ends.
std::string normalised(std::string_view bytes);

/// The pieces between separators. A separator at the very end starts no new piece.
std::vector<std::string> split(std::string_view text, char separator = '\n');

/// The pieces with `separator` between them.
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// Numbers with `separator` between them; by default a shape, as "4×5".
std::string join_numbers(std::span<const int> numbers, std::string_view separator = "×");

/// Whether `part` occurs in `text`.
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// A linker's symbol as C++ writes it, or unchanged if it is not a C++ symbol.
std::string demangled(const std::string& symbol);

/// A number that is not negative, as "1,024".
std::string with_commas(long number);

/// "1 output", "2 outputs".
std::string counted(long count, std::string_view noun);

}  // namespace convlab
