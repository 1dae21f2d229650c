/// @file
/// Where convlab's own files are. They lie at the same places relative to the running program in a
/// build folder and under an installed prefix.
#pragma once

#include "curriculum/digest.hpp"
#include "system/files.hpp"

namespace convlab {

/// The build folder or the prefix, which has the running program in its bin/.
const fs::path& prefix();

/// One of the course's folders: "chapters", "solutions", "tests" or "common". A handout lacks some.
fs::path course_folder(const std::string& name);

/// The folder that holds those, with the Makefile and the rest of the course's sources.
fs::path course_root();

/// Whether this program lies in a build folder, and not under an installed prefix.
bool runs_from_checkout();

/// A program or library that the command starts or loads.
fs::path helper_path(const std::string& name);

/// The helper that holds a chapter's checks.
fs::path check_program(const std::string& chapter);

/// The compiler that built convlab. Modules use it too, so that their sanitizers match the child's.
std::string compiler();

/// Where compiled modules are kept: `$CONVLAB_CACHE`, or `convlab` in the user's cache folder. It is
/// always safe to delete.
fs::path cache_folder();

/// Whether a file's name is a header's.
bool is_header(const fs::path& file);

/// A digest of every header that an exercise or an adapter may include.
const std::string& headers_digest();

}  // namespace convlab
