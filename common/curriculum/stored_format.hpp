/// @file
/// Every stored file has a format version. One that is newer than ours is refused, and left untouched.
#pragma once

#include "system/files.hpp"
#include "system/input_error.hpp"

namespace convlab {

/// Unlike damage, this is never fixed by making the file again.
struct NewerFormat : InputError {
  explicit NewerFormat(const fs::path& path)
      : InputError("{} was made by a newer convlab: update the course", display_path(path)) {}
};

/// Throws NewerFormat if `found` is past `known`.
inline void require_known_format(const fs::path& path, double found, int known) {
  if (found > known) throw NewerFormat(path);
}

}  // namespace convlab
