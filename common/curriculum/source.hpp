/// @file
/// A student's file, read once, so that what is judged cannot change half-way.
#pragma once

#include "system/files.hpp"
#include "system/text.hpp"

namespace convlab {

/// The most bytes in an exercise's file.
inline constexpr std::uintmax_t largest_source = 1 << 20;

/// The text of one file of a work folder.
struct Source {
  std::string name;  ///< Relative to the work folder.
  std::string text;  ///< With no byte-order mark, and with Unix line ends.
};

/// Reads `folder / name`. Throws Rejection if it is missing, too large or not plain text.
Source read_source(const fs::path& folder, const std::string& name);

/// Writes a copy under its name in `folder`.
void write_source(const fs::path& folder, const Source& source);

}  // namespace convlab
