#include "tools/convlab/terminal/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>

namespace convlab {
namespace {

termios usual{};

void restore() {
  tcsetattr(STDIN_FILENO, TCSANOW, &usual);
}

void restore_and_die(int signal) {
  restore();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void take_single_keys() {
  termios single = usual;
  single.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  single.c_cc[VMIN] = 1;
  single.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &single);
}

}  // namespace

Keyboard::Keyboard() {
  tcgetattr(STDIN_FILENO, &usual);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) std::signal(signal, restore_and_die);
  take_single_keys();
}

Keyboard::~Keyboard() {
  restore();
}

std::optional<char> Keyboard::read(int milliseconds) const {
  // Each time, because a shell resets the terminal when a job is suspended.
  take_single_keys();
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, milliseconds) <= 0) return std::nullopt;
  char key = 0;
  if (::read(STDIN_FILENO, &key, 1) <= 0 || key == '\x04') return 'q';
  // The letters in an arrow key's code are not commands.
  if (key == '\x1b') tcflush(STDIN_FILENO, TCIFLUSH);
  return key;
}

void Keyboard::release() const {
  restore();
}

}  // namespace convlab
