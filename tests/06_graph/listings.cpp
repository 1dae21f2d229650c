// Computations as a verdict shows them.
#include "tests/06_graph/graph_check.hpp"

namespace convlab::graph {
namespace {

bool is_about_memory(const Command& command) {
  return command.kind == Kind::allocate || command.kind == Kind::free;
}

// With no words that only Kaldi needs.
std::string brief(const Computation& computation, const Command& command) {
  const std::string text = to_text(computation, command);
  return text.substr(0, std::min(text.find(" [dim"), text.find(" [for node")));
}

std::vector<std::string> brief_lines(const Computation& computation, bool shows_memory) {
  std::vector<std::string> lines;
  for (const Command& command : computation.commands) {
    if (shows_memory || !is_about_memory(command)) lines.push_back(brief(computation, command));
  }
  return lines;
}

}  // namespace

std::string listing(const Computation& computation, int pointed_at, bool shows_memory) {
  std::string text = "  " + declarations(computation) + "\n";
  bool is_abridged = false;
  for (int time = 0; time < std::ssize(computation.commands); ++time) {
    const Command& command = computation.commands[time];
    const bool is_shown = shows_memory || time == pointed_at || !is_about_memory(command);
    is_abridged |= !is_shown;
    if (is_shown)
      text += fmt::format("{} c{}: {}\n", time == pointed_at ? '>' : ' ', time, brief(computation, command));
  }
  return text + (is_abridged ? "  (Allocations and frees are not shown.)\n" : "");
}

std::string changes(const Computation& before, const Computation& after, bool shows_memory) {
  const std::vector<std::string> old_lines = brief_lines(before, shows_memory);
  const std::vector<std::string> new_lines = brief_lines(after, shows_memory);
  // The longest list of lines that both have, from each pair of places on.
  std::vector common(old_lines.size() + 1, std::vector<int>(new_lines.size() + 1));
  for (std::size_t i = old_lines.size(); i-- > 0;) {
    for (std::size_t j = new_lines.size(); j-- > 0;)
      common[i][j] = old_lines[i] == new_lines[j] ? common[i + 1][j + 1] + 1
                                                  : std::max(common[i + 1][j], common[i][j + 1]);
  }
  std::string text = "  " + declarations(before) + "\n";
  for (std::size_t i = 0, j = 0; i < old_lines.size() || j < new_lines.size();) {
    if (i < old_lines.size() && j < new_lines.size() && old_lines[i] == new_lines[j]) {
      text += "  " + old_lines[i++] + "\n";
      ++j;
    } else if (j == new_lines.size() || (i < old_lines.size() && common[i + 1][j] >= common[i][j + 1])) {
      text += "- " + old_lines[i++] + "\n";
    } else {
      text += "+ " + new_lines[j++] + "\n";
    }
  }
  return text;
}

}  // namespace convlab::graph
