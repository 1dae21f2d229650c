// The stepper's page, run in a real browser.

#include "curriculum/installation.hpp"
#include "io/json.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::stepper_pages_test {

constexpr std::uintmax_t largest_page = 5'000'000;

// Presses each key, and keeps what the page shows before the first and after each.
constexpr std::string_view driver = R"(<script type="module">
const shown = () => ({
  all: document.body.innerText, title: document.title,
  ...Object.fromEntries(['summary', 'position', 'moment', 'window', 'variables-title', 'variables', 'requests', 'shared']
      .map((id) => [id, document.getElementById(id).innerText]))});
const views = [shown()];
for (const key of KEYS) {
  document.dispatchEvent(new KeyboardEvent('keydown', {key}));
  views.push(shown());
}
document.documentElement.textContent = 'RESULT' + JSON.stringify(views).replace(/[<>&\u00a0]/g,
    (character) => '\\u' + character.charCodeAt(0).toString(16).padStart(4, '0')) + 'RESULT';
</script>)";

using Views = std::vector<std::map<std::string, std::string>>;

Views views_of(const fs::path& page, const std::vector<std::string>& keys = {}) {
  CHECK(fs::file_size(page) < largest_page);
  const ScratchFolder scratch;
  const fs::path driven = scratch.path() / "driven.html";
  write_file(driven, read_file(page) + replaced(std::string(driver), "KEYS", nlohmann::json(keys).dump()));
  const ProcessResult browser = run(
      {.arguments = {"sh", "-c",
                     "exec chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
                     "--user-data-dir=profile --dump-dom driven.html >result 2>log"},
       .environment = {"HOME=" + scratch.path().string()},
       .folder = scratch.path()},
      {.cpu_seconds = 120, .wall_seconds = 300, .memory_bytes = 8192 * mebibyte});
  INFO(read_file(scratch.path() / "log"));
  REQUIRE(browser.succeeded());
  const std::string dumped = read_file(scratch.path() / "result");
  const std::size_t start = dumped.find("RESULT") + std::size("RESULT") - 1;
  return parse_json(dumped.substr(start, dumped.rfind("RESULT") - start));
}

Views views_of_kernel(const std::string& kernel, const std::vector<std::string>& keys = {}) {
  const ScratchFolder scratch;
  const fs::path page = scratch.path() / "page.html";
  const ProcessResult result = convlab_command(
      {"sim", course_root() / "tests/project/stepper/kernels.cu", "--html", page, "--", kernel});
  INFO(result.output);
  REQUIRE(fs::exists(page));
  return views_of(page, keys);
}

TEST_CASE("a bank conflict heads the page, which steps both ways by line and by barrier") {
  if (!has_program("clang++") || !has_program("chromium")) return;
  Views views =
      views_of_kernel("transpose", {"t", "ArrowRight", "[", "ArrowLeft", "ArrowLeft", "ArrowLeft", "]", "m"});
  CHECK(views[0]["summary"].starts_with("Bank conflict"));
  REQUIRE_SAYS(views[0]["position"], "Warp 0 has run line 10");
  REQUIRE_SAYS(views[0]["requests"], "It takes 32 wavefronts, where 1 would do");
  REQUIRE_SAYS(views[0]["shared"], "tile[32][32]");
  REQUIRE_SAYS(views[1]["requests"], "Thread (1, 0, 0) loads tile[1][0]: 32.");
  for (const char* variable : {"value\t32\n", "x\t1\n", "y\t0\n", "→ input"})
    REQUIRE_SAYS(views[1]["variables"], variable);
  REQUIRE_SAYS(views[2]["requests"], "stores output[1]: 32. It takes 4 sectors");
  REQUIRE_SAYS(views[3]["position"], "barrier on line 9");
  CHECK(!contains(views[3]["shared"], "\t?"));
  REQUIRE_SAYS(views[5]["position"], "line 8");
  REQUIRE_SAYS(views[5]["shared"], "\t31\n[1]\t?");
  CHECK(!contains(views[6]["shared"], "\n[0]\t0"));
  CHECK(views[7]["position"] == views[3]["position"]);
  CHECK(views[8]["position"] == views[0]["position"]);

  REQUIRE_SAYS(views[0]["all"], "</script><img src=x");
  CHECK(views[0]["title"] != "a tag");
}

TEST_CASE("a race and an overrun open at their moment") {
  if (!has_program("clang++") || !has_program("chromium")) return;
  Views race = views_of_kernel("race", {"o", "Home", "ArrowRight"});
  REQUIRE_SAYS(race[3]["position"], "has run line 14");
  REQUIRE_SAYS(race[0]["moment"], "nothing orders the two");
  REQUIRE_SAYS(race[1]["moment"], "the other access");
  CHECK(race[0]["variables-title"] != race[1]["variables-title"]);
  CHECK(contains(race[0]["requests"], "stores line[") != contains(race[1]["requests"], "stores line["));

  for (const std::string kernel : {"overrun", "late"}) {
    Views overrun = views_of_kernel(kernel);
    REQUIRE_SAYS(overrun[0]["requests"], "Thread (40, 0, 0) stores line[40], which is outside line[40]");
    REQUIRE_SAYS(overrun[0]["variables"], "index\t40");
    CHECK(contains(overrun[0]["window"], "leaves out the first") == (kernel == "late"));
  }
}

TEST_CASE("a wrong output opens at its store, in CUDA and in OpenCL") {
  if (!has_program("clang++") || !has_program("chromium") || !has_opencl_device()) return;
  const Fixture fixture;
  const fs::path page = fixture.outside("page.html");
  fixture.write("halo", edited(solution_of("halo"), "output[q] = sum;", "output[q] = q == 3 ? 77 : sum;"));
  fixture.run({"debug", "halo", "--html", page});
  Views cuda = views_of(page);
  REQUIRE_SAYS(cuda[0]["moment"], "the store of the wrong output");
  REQUIRE_SAYS(cuda[0]["requests"], "Thread (3, 0, 0) stores output[3]: 77.");

  fixture.write("local_tile", edited(solution_of("local_tile"), "sum += tile", "sum -= tile"));
  fixture.run({"debug", "local_tile", "--html", page});
  Views opencl = views_of(page);
  REQUIRE_SAYS(opencl[0]["moment"], "the store of the wrong output");
  REQUIRE_SAYS(opencl[0]["variables-title"], "work-item");
  REQUIRE_SAYS(opencl[0]["variables"], "sum\t");
  REQUIRE_SAYS(opencl[0]["shared"], "Local memory: tile[");
}

}  // namespace convlab::stepper_pages_test
