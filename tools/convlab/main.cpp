#include "tools/convlab/cli/command_line.hpp"
#include "tools/convlab/terminal/terminal.hpp"

int main(int argc, char** argv) try {
  return convlab::CommandLine().run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "convlab: %s\n", convlab::printable(error.what()).c_str());
  return convlab::could_not_run;
}
