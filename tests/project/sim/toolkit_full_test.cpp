// What nvcc makes of the CUDA exercises.
#include "curriculum/installation.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::toolkit_full_test {

TEST_CASE(
    "nvcc compiles every skeleton, and every solution with no spill; and its code passes in the simulator") {
  if (!has_program("nvcc") || !has_program("clang++")) return;
  for (const Exercise* exercise : the_course().exercises()) {
    if (!exercise->is_cuda()) continue;
    INFO(exercise->id());
    const auto for_gpu = [&](const char* folder) {
      return build_module(
          check_recipe(*exercise, read_source(course_folder(folder), exercise->file()), Device::gpu));
    };
    CHECK(for_gpu("chapters").warnings.empty());
    CHECK(for_gpu("solutions").warnings.empty());
    const Verdict verdict = judge(*exercise, course_folder("solutions"), 1, Device::simulator_from_nvcc);
    INFO(shown(verdict));
    CHECK(verdict.status() == Status::passed);
  }
}

}  // namespace convlab::toolkit_full_test
