// The kit of `make gpu-check`. With no GPU at hand, a stand-in driver and the simulator play the GPU's
// part.
#include "curriculum/installation.hpp"
#include "tests/project/support/simulated.hpp"

namespace convlab::gpu_kit_full_test {

constexpr Limits generous{.cpu_seconds = 900, .wall_seconds = 900, .memory_bytes = 8192 * mebibyte};

void write_script(const fs::path& path, const std::string& text) {
  write_file(path, "#!/bin/sh\n" + text);
  fs::permissions(path, fs::perms::owner_all);
}

// Leaves the kit with one exercise, which has no benchmark, and gives it the simulator's module.
void put_in_stand_ins(const fs::path& kit, const fs::path& tools) {
  const Exercise& exercise = the_course().select_one("find_the_race");
  const fs::path chapters = kit / "share/convlab/chapters";
  fs::remove_all(chapters);
  fs::create_directories(chapters / exercise.chapter);
  write_file(chapters / exercise.chapter / "chapter.toml",
             "format = 1\ntitle = ''\n[[exercise]]\nname = 'find_the_race'\nextension = '.cu'\ntitle = ''\n"
             "section = ''\nparts = [{ name = '', points = 1 }]\n");
  const Module simulated = build_module(fast_recipe({&exercise}, course_folder("solutions")));
  fs::copy_file(simulated.library, kit / "exercises" / exercise.id() / "module.so",
                fs::copy_options::overwrite_existing);

  write_file(tools / "driver.c",
             "int cuInit() { return 0; }\nint cuDeviceGet() { return 0; }\n"
             "int cuDeviceGetName(char* name) { *name = 'X'; return 0; }\n");
  REQUIRE(
      run({.arguments = {compiler(), "-shared", "-xc", tools / "driver.c", "-o", kit / "lib/libcuda.so.1"}},
          generous)
          .succeeded());
  write_script(tools / "ncu",
               "for launch in 1 2; do echo '    l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum   request   "
               "1,000'; done\n"
               "echo '    l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum      7'\n");
  write_script(tools / "compute-sanitizer", "test $4 != initcheck && shift 4 && exec \"$@\"\n");
}

TEST_CASE("a kit runs after it has been moved, compares the counts, and fails if a tool complains") {
  if (!has_program("nvcc") || !has_program("clang++")) return;
  const ScratchFolder scratch;
  const fs::path packer = prefix() / "bin/gpu-check";
  const ProcessResult packed = run({.arguments = {packer, scratch.path() / "packed"}}, generous);
  INFO(packed.output);
  REQUIRE(packed.succeeded());
  const fs::path kit = scratch.path() / "moved here";
  fs::rename(scratch.path() / "packed", kit);
  REQUIRE_SAYS(run({{kit / "run"}, {"CUDA_VISIBLE_DEVICES=-1"}}, generous).output, "unavailable");

  put_in_stand_ins(kit, scratch.path());
  const ProcessResult result =
      run({{kit / "run"}, {"PATH=" + scratch.path().string() + ":/usr/bin:/bin"}}, generous);
  for (const char* words : {"The card: X", "2 parts passed", " 2000  +", " 7  -", "racecheck: clean",
                            "initcheck: FAILED", "1 exercise failed"})
    REQUIRE_SAYS(result.output, words);
  CHECK(result.exit_code == 1);
}

}  // namespace convlab::gpu_kit_full_test
