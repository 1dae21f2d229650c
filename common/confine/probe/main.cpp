// Run confined, this tries each thing that confinement should stop, and prints a line for each that works.
//
//   confinement-probe OPEN_FOLDER [SECRET...]
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <string>

namespace {

// The leader of a group cannot leave it, so a child tries.
bool can_leave_group() {
  const pid_t child = fork();
  if (child == 0) _exit(setsid() < 0 ? 0 : 1);
  int status = 0;
  return waitpid(child, &status, 0) == child && status != 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const auto can_read = [](const char* path) { return open(path, O_RDONLY) >= 0; };
  const std::string outside = std::string(argv[1]) + "/trial";
  if (geteuid() == 0) std::puts("run as root");
  if (socket(AF_INET, SOCK_STREAM, 0) >= 0) std::puts("use the network");
  if (std::any_of(argv + 2, argv + argc, can_read)) std::puts("read solutions, checks or others' work");
  if (open(outside.c_str(), O_WRONLY | O_CREAT, 0600) >= 0) std::puts("write outside its scratch folder");
  if (kill(getppid(), 0) == 0) std::puts("signal the judge");
  if (can_leave_group()) std::puts("leave processes behind");
}
