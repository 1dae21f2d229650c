/// @file
/// What a running process is using, as the kernel reports it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

namespace convlab {

/// Summed over its threads.
double cpu_seconds_of(pid_t pid);

/// Its resident memory.
std::size_t resident_bytes_of(pid_t pid);

/// A thread that is running, if any is. The main thread may only be waiting for it.
pid_t busiest_thread(pid_t pid);

/// What a process and its descendants are doing.
struct GroupUsage {
  long threads = 0;             ///< Of all its processes.
  std::size_t other_bytes = 0;  ///< Resident in all but the leader.
  bool is_asleep = true;        ///< No thread is running, or waiting for a core or a disk.
};

/// The usage of the process group that `leader` leads.
GroupUsage usage_of_group(pid_t leader);

/// The size of all the files below a folder.
std::uintmax_t bytes_below(const std::string& folder);

}  // namespace convlab
