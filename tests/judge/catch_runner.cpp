// Catch2 2 is compiled here, once, for every test program.
#define CATCH_CONFIG_RUNNER
#include "tests/judge/catch_runner.hpp"

int run_catch(int argc, const char* const* argv) {
  return Catch::Session().run(argc, argv);
}
