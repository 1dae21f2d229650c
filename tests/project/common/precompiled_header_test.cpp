#include "compiler/precompiled_header.hpp"

#include "tests/project/support/fixture.hpp"

namespace convlab::precompiled_header_test {

TEST_CASE("a header is precompiled only if nothing before it could change its meaning") {
  const std::string include = "#include \"01_naive/naive.hpp\"\n";
  for (const char* before : {"", "// A comment.\n\n#include <vector>\n", "#include \"tensor/random.hpp\"\n"})
    CHECK(opening_header(before + include) == "01_naive/naive.hpp");
  for (const char* before :
       {"#define NDEBUG\n", "#if 0\n", "// Joined \\\n", "#include <map> /*\n", "int n;\n"})
    CHECK(opening_header(before + include).empty());
  CHECK(opening_header("#include \"../tests/judge/student.hpp\"\n").empty());
}

TEST_CASE("a damaged precompiled header changes no verdict") {
  const Fixture fixture;
  const std::string cache = "CONVLAB_CACHE=" + fixture.outside("cache").string();
  fixture.solve("output_size");
  REQUIRE(fixture.run({"check", "output_size"}, {cache}).succeeded());
  int damaged = 0;
  for (const auto& entry : fs::recursive_directory_iterator(fixture.outside("cache"))) {
    if (entry.path().extension() != ".gch") continue;
    fs::resize_file(entry, entry.file_size() / 2);
    ++damaged;
  }
  REQUIRE(damaged > 0);
  fixture.write("output_size", solution_of("output_size") + "// Edited.\n");
  CHECK(fixture.run({"check", "output_size"}, {cache}).succeeded());
}

}  // namespace convlab::precompiled_header_test
