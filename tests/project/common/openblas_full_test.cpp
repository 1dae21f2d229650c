#include "curriculum/installation.hpp"
#include "system/command_words.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab::openblas_full_test {

TEST_CASE("OpenBLAS gets a kernel that suits the processor, and keeps one that it chose well") {
  using namespace command_words;
  if (!has_libraries(openblas_recipe().needs)) return;
  const ScratchFolder folder;
  write_file(folder.path() / "product.cpp", R"(
    #include <cstdio>
    #include "peers/openblas.hpp"
    int main() {
      convlab::Tensor<float, 2> twos({300, 300}, 2.0F), product({300, 300});
      convlab::openblas_gemm(twos, twos, product);
      std::printf("%g by %s", product(299, 299), openblas_get_corename());
    })");
  const Words arguments = Words{compiler(), course_folder("common") / "tensor/fault.cpp"} + language_flags() +
                          words("product.cpp -lopenblas -o product");
  const ProcessResult built = run({.arguments = arguments, .folder = folder.path()}, {});
  INFO(built.output);
  REQUIRE(built.succeeded());
  const auto starting_with = [&](const std::string& kernel) {
    return run({{folder.path() / "product"}, {"OPENBLAS_CORETYPE=" + kernel}}, {}).output;
  };
  // On a processor that it does not know, OpenBLAS starts with this kernel.
  const std::string result = starting_with("Prescott");
  CHECK(result.starts_with("1200 by "));
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2")) return skip("the processor has no AVX2");
  CHECK(result.ends_with(__builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell"));
  CHECK(starting_with("Haswell") == "1200 by Haswell");
#endif
}

}  // namespace convlab::openblas_full_test
