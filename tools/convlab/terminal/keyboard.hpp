// Single keys from the terminal.
#pragma once

#include <optional>

namespace convlab {

// While this lives, keys arrive one at a time and are not echoed. The terminal is put back even on Ctrl-C.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  // A key, if one comes in time. A closed terminal, or Ctrl-D, reads as 'q'.
  std::optional<char> read(int milliseconds) const;

  // Gives the terminal its usual behaviour, for another program, until the next read().
  void release() const;
};

}  // namespace convlab
