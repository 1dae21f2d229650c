#include <cstdio>
#include <cstdlib>

#include "tests/judge/catch_runner.hpp"
#include "tests/project/support/skips.hpp"

int main(int argc, char** argv) {
  constexpr int skipped = 77;  // As CMakeLists.txt tells ctest.
  const bool has_failed = run_catch(argc, argv) != 0;
  const std::string& reasons = convlab::skipped_so_far();
  if (!reasons.empty()) {
    std::printf("Skipped:\n%s", reasons.c_str());
    if (const char* file = std::getenv("CONVLAB_SKIPS")) convlab::write_if_changed(file, reasons);
  }
  return has_failed ? 1 : reasons.empty() ? 0 : skipped;
}
