#include "system/usage.hpp"

#include <unistd.h>

#include <ctime>
#include <fstream>
#include <vector>

#include "system/files.hpp"

namespace convlab {
namespace {

// The entries of a folder in /proc that are numbers. It may vanish as it is read.
std::vector<pid_t> ids_in(const std::string& folder) {
  std::vector<pid_t> ids;
  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone); !gone && entry != end(entry); entry.increment(gone)) {
    if (const pid_t id = std::atoi(entry->path().filename().c_str()); id > 0) ids.push_back(id);
  }
  return ids;
}

std::string proc_path(pid_t pid, const std::string& name) {
  return "/proc/" + std::to_string(pid) + "/" + name;
}

// The letter follows the thread's name, in which it may have put brackets of its own.
char state_of(pid_t pid, pid_t thread) {
  std::string status;
  std::getline(std::ifstream(proc_path(pid, "task/" + std::to_string(thread) + "/stat")), status, '\0');
  const std::size_t name_end = status.rfind(") ");
  return name_end == std::string::npos ? 'X' : status[name_end + 2];
}

}  // namespace

double cpu_seconds_of(pid_t pid) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

std::size_t resident_bytes_of(pid_t pid) {
  std::size_t total_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream(proc_path(pid, "statm")) >> total_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

pid_t busiest_thread(pid_t pid) {
  for (const pid_t thread : ids_in(proc_path(pid, "task"))) {
    if (state_of(pid, thread) == 'R') return thread;
  }
  return pid;
}

GroupUsage usage_of_group(pid_t leader) {
  GroupUsage usage;
  for (const pid_t pid : ids_in("/proc")) {
    if (getpgid(pid) != leader) continue;
    if (pid != leader) usage.other_bytes += resident_bytes_of(pid);
    for (const pid_t thread : ids_in(proc_path(pid, "task"))) {
      ++usage.threads;
      const char state = usage.is_asleep ? state_of(pid, thread) : 'R';
      usage.is_asleep = state != 'R' && state != 'D';
    }
  }
  return usage;
}

std::uintmax_t bytes_below(const std::string& folder) {
  constexpr std::uintmax_t block = 4096;  // Even an empty file takes something.
  std::uintmax_t bytes = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, gone);
       !gone && entry != end(entry); entry.increment(gone)) {
    std::error_code not_a_file;
    const std::uintmax_t size = entry->file_size(not_a_file);
    bytes += block + (not_a_file ? 0 : size);
  }
  return bytes;
}

}  // namespace convlab
