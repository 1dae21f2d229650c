// Before Linux 5.19, Landlock lets no file move to another folder, and PoCL aborts if its kernels cannot. The
// libraries that the child loads find this rename() first, and it copies such a file.
#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <fstream>

extern "C" int rename(const char* from, const char* to) noexcept {
  if (renameat(AT_FDCWD, from, AT_FDCWD, to) == 0) return 0;
  if (errno != EXDEV) return -1;
  // Not copy_file(), which would go on to set permissions.
  const bool is_copied =
      (std::ofstream(to, std::ios::binary) << std::ifstream(from, std::ios::binary).rdbuf()).flush().good();
  return is_copied ? std::remove(from) : -1;
}
