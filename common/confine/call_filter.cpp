// Which system calls a confined program may make, by seccomp. The rest fail as if the kernel lacked them.
//
// So there are no sockets, no signals to others, and no way out of the process group. Nor are there chmod,
// chown, truncate and their like, which Landlock does not govern on every kernel.
#include <fcntl.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <initializer_list>
#include <sstream>

#include "confine/guards.hpp"

namespace convlab::confine {
namespace {

constexpr const char* always_allowed =
    // Memory.
    "brk mmap munmap mremap mprotect madvise mincore msync membarrier get_mempolicy "
    // Files, where Landlock decides which.
    "read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync fdatasync "
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat "
    "getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat fadvise64 "
    // Threads and programs of its own.
    "fork vfork execve exit exit_group wait4 waitid futex set_tid_address set_robust_list rseq arch_prctl "
    "pipe pipe2 sendto recvfrom poll ppoll select pselect6 sched_yield sched_getaffinity "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall pause "
    // Facts.
    "getpid getppid gettid getuid geteuid getgid getegid getrlimit setrlimit getrusage getrandom getcpu "
    "uname sysinfo times time gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep";

class Filter {
 public:
  Filter() = default;
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;
  ~Filter() { seccomp_release(context_); }

  void allow(const char* name, std::initializer_list<scmp_arg_cmp> conditions = {}) {
    const int call = seccomp_syscall_resolve_name(name);
    if (call < 0) return;  // This processor has no such call.
    errno = -seccomp_rule_add_array(context_, SCMP_ACT_ALLOW, call, conditions.size(), conditions.begin());
    require(-errno, name);
  }

  // It fails on a kernel with no seccomp.
  void load() { seccomp_load(context_); }

 private:
  scmp_filter_ctx context_ = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
};

scmp_arg_cmp has_bits(unsigned argument, scmp_datum_t mask, scmp_datum_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

// The kernel ignores the upper half of an int.
scmp_arg_cmp equals(unsigned argument, unsigned value) {
  return has_bits(argument, ~0U, value);
}

// O_TRUNC would empty a file that is opened only for reading.
void allow_opening(Filter& filter, const char* call, unsigned flags) {
  filter.allow(call, {has_bits(flags, O_TRUNC, 0)});
  for (const int access : {O_WRONLY, O_RDWR}) filter.allow(call, {has_bits(flags, O_ACCMODE, access)});
}

}  // namespace

void filter_system_calls() {
  Filter filter;
  std::istringstream names(always_allowed);
  for (std::string name; names >> name;) filter.allow(name.c_str());
  allow_opening(filter, "open", 1);
  allow_opening(filter, "openat", 2);

  // No new namespace, and no child that has the judge for a parent.
  filter.allow("clone", {has_bits(0, CLONE_NEWUSER | CLONE_PARENT, 0)});
  // As raise() and abort() do.
  for (const char* call : {"kill", "tgkill"}) filter.allow(call, {equals(0, getpid())});
  for (const char* call : {"prlimit64", "sched_setaffinity"}) filter.allow(call, {equals(0, 0)});
  // A pair of stream sockets can reach nothing but each other.
  filter.allow("socketpair", {equals(0, AF_UNIX), has_bits(1, 0xF, SOCK_STREAM)});
  // Other requests can have a signal sent to any process.
  for (const int request : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL})
    filter.allow("fcntl", {equals(1, request)});
  for (const int request : {TCGETS, TIOCGWINSZ}) filter.allow("ioctl", {equals(1, request)});
  for (const int request : {PR_SET_NAME, PR_GET_NAME}) filter.allow("prctl", {equals(0, request)});
  filter.load();
}

}  // namespace convlab::confine
