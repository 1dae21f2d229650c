// Which files a confined program may open, by Landlock.
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>

#include "confine/guards.hpp"

namespace convlab::confine {
namespace {

using Rights = std::uint64_t;

// Moving a file between folders came with Landlock 2, which older headers do not have.
constexpr Rights moving = LANDLOCK_ACCESS_FS_MAKE_SYM << 1;
constexpr Rights all_of_version_1 = moving - 1;
constexpr Rights reading =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
// No links, which could mislead whoever reads the folder afterwards.
constexpr Rights writing = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
                           LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
                           LANDLOCK_ACCESS_FS_REMOVE_DIR;

void allow(int rules, const char* path, Rights rights) {
  const int file = open(path, O_PATH | O_CLOEXEC);
  if (file < 0) return;  // What is not there needs no rule.
  struct stat status {};
  require(fstat(file, &status), path);
  if (!S_ISDIR(status.st_mode)) rights &= ~LANDLOCK_ACCESS_FS_READ_DIR;
  const landlock_path_beneath_attr rule{.allowed_access = rights, .parent_fd = file};
  require(syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0), path);
  close(file);
}

}  // namespace

int make_file_rules(const char* list, const char* readable, const char* writable) {
  const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) return -1;
  const Rights newer = version >= 2 ? moving : 0;
  const landlock_ruleset_attr denied{.handled_access_fs = all_of_version_1 | newer};
  const int rules = require(syscall(SYS_landlock_create_ruleset, &denied, sizeof denied, 0), "Landlock");

  std::ifstream paths(list);
  for (std::string path; std::getline(paths, path, '\0');) allow(rules, path.c_str(), reading);
  allow(rules, readable, reading);
  allow(rules, writable, reading | writing | newer);
  allow(rules, "/dev/null", LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE);
  return rules;
}

void obey_file_rules(int rules) {
  if (rules < 0) return;
  require(syscall(SYS_landlock_restrict_self, rules, 0), "Landlock");
  close(rules);
}

}  // namespace convlab::confine
