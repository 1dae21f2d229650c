#include "compiler/precompiled_header.hpp"

#include "sandbox/sandbox.hpp"
#include "system/command_words.hpp"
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

// A failure would cost only time, and so would show nowhere else.
TEST_CASE("the compiler takes the precompiled header, in a sandbox too") {
  using namespace command_words;
  if (!has_file(helper_path("confine"))) return;
  const Exercise& exercise = the_course().select_one("conv1d");
  const Isolation isolation;
  const Sandbox confined(isolation, exercise);
  const Words flags = compile_flags(Build::checked);
  precompiled_header_flags("01_naive/naive.hpp", flags, nullptr);
  for (const Sandbox* sandbox : {static_cast<const Sandbox*>(nullptr), &confined}) {
    const fs::path folder = confined.new_folder();
    write_file(folder / "file.cpp", solution_of("conv1d"));
    const Words arguments = Words{compiler()} +
                            precompiled_header_flags("01_naive/naive.hpp", flags, sandbox) + flags +
                            words("-H -fsyntax-only file.cpp");
    const ProcessResult result = run_in(sandbox, {.arguments = arguments, .folder = folder}, {});
    INFO(result.output);
    CHECK(result.succeeded());
    CHECK(result.output.starts_with("! "));  // How -H marks one that it has used.
  }
}

TEST_CASE("a damaged precompiled header changes no verdict") {
  const Fixture fixture;
  const std::string cache = "CONVLAB_CACHE=" + fixture.outside("cache").string();
  const auto passes_with = [&](const std::string& comment) {
    fixture.write("output_size", solution_of("output_size") + comment);
    return fixture.run({"check", "output_size"}, {cache}).succeeded();
  };
  REQUIRE((passes_with("// One.\n") && passes_with("// Two.\n")));
  int damaged = 0;
  for (const auto& entry : fs::recursive_directory_iterator(fixture.outside("cache"))) {
    if (entry.path().extension() != ".gch") continue;
    fs::resize_file(entry, entry.file_size() / 2);
    ++damaged;
  }
  REQUIRE(damaged > 0);
  CHECK(passes_with("// Three.\n"));
}

}  // namespace convlab::precompiled_header_test
