// The kernel's two guards. Both bind a process and all that it starts, and cannot be lifted.
#pragma once

#include <cerrno>
#include <system_error>

namespace convlab::confine {

// Passes on the result of a system call, and throws if it failed.
inline long require(long result, const char* action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

// A set of Landlock rules, or -1 if this kernel has no Landlock. `list` holds paths, each ended by a 0.
int make_file_rules(const char* list, const char* readable, const char* writable);

// From now on, no other file can be opened.
void obey_file_rules(int rules);

// From now on, only the calls that computing and compiling need will work.
void filter_system_calls();

}  // namespace convlab::confine
