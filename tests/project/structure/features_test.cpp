#include "curriculum/installation.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::features_test {

// A part that is not built takes its tests with it, so they cannot report their own absence.
TEST_CASE("every optional part is built") {
  REQUIRE(fs::exists(prefix() / "not-built.txt"));
  for (const std::string& reason : split(read_file(prefix() / "not-built.txt"))) skip(reason);
}

}  // namespace convlab::features_test
