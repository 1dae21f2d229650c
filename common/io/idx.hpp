/// @file
/// IDX files, the format of MNIST and its relatives.
#pragma once

#include "io/array.hpp"
#include "system/files.hpp"

namespace convlab {

/// Reads any of the format's six types, gzipped or not. Throws InputError for a file that is of another
/// format, damaged, cut short, too long, or past #most_elements.
Array read_idx(const fs::path& path);

}  // namespace convlab
