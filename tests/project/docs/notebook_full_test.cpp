#include "curriculum/installation.hpp"
#include "tests/project/support/fixture.hpp"
#include "tools/convlab/terminal/json_output.hpp"

namespace convlab::notebook_full_test {

TEST_CASE(
    "the notebook runs: a student's edit passes, the stepper is in the page, and --gpu gives a verdict") {
  if (!has_program("jupyter-nbconvert") || !has_program("clang++")) return;
  const ScratchFolder host;
  write_file(host.path() / "pixi.toml", "");
  fs::create_directory_symlink(course_folder("chapters"), host.path() / "chapters");
  Json notebook = parse_json<Json>(read_file(course_root() / "convlab.ipynb"));
  for (Json& cell : notebook["cells"]) {
    const std::string text = join(cell["source"].get<std::vector<std::string>>(), "");
    if (!text.starts_with("%%writefile")) continue;
    const std::string skeleton = read_file(the_course().select_one("conv1d").skeleton());
    cell["source"] = edited(text + "\n", skeleton, solution_of("conv1d"));
  }
  write_file(host.path() / "mine.ipynb", notebook.dump());
  const ProcessResult result =
      run({.arguments = {"jupyter-nbconvert", "--to", "notebook", "--execute", "--inplace", "mine.ipynb"},
           // Debian's kernel is for its own Python, whichever comes first in the PATH.
           .environment = {fmt::format("PATH={}:/usr/bin:{}", convlab_program().parent_path().string(),
                                       std::getenv("PATH")),
                           "HOME=" + host.path().string(), "CONVLAB_CACHE=" + cache_folder().string()},
           .folder = host.path()},
          {.cpu_seconds = 300, .wall_seconds = 600, .memory_bytes = 4096 * mebibyte});
  INFO(result.output);
  REQUIRE(result.succeeded());
  const std::string outputs = read_file(host.path() / "mine.ipynb");
  for (const char* shown :
       {"2/2 points", "race", "iframe srcdoc", "id=&#x27;recording&#x27;", "03_tiling/first_kernel"}) {
    INFO(shown);
    CHECK(contains(outputs, shown));
  }
}

}  // namespace convlab::notebook_full_test
