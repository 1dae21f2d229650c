#include "curriculum/installation.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::real_gpu_full_test {

TEST_CASE("every CUDA solution passes on a real GPU") {
  if (!has_gpu() || !has_program("nvcc")) return;
  for (const Exercise* exercise : the_course().exercises()) {
    if (!exercise->is_cuda()) continue;
    const Verdict verdict = judge(*exercise, course_folder("solutions"), 1, Device::gpu);
    INFO(shown(verdict));
    CHECK(verdict.status() == Status::passed);
    CHECK(!verdict.card.empty());
  }
}

}  // namespace convlab::real_gpu_full_test
