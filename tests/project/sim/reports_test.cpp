#include <set>

#include "sim/report.hpp"
#include "tests/project/support/simulated.hpp"

namespace convlab::reports_test {

using nlohmann::json;

constexpr const char* counted_program = R"(
template <int Pad>
__global__ void transpose(const double* in, double* out) {
  __shared__ double tile[32][32 + Pad];
  tile[threadIdx.x][threadIdx.y] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.y][threadIdx.x];
}
__global__ void wide(const float4* in, float4* out) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void strided(const float* in, float* out) { out[threadIdx.x] = in[8 * threadIdx.x]; }
__global__ void skips(const float* in, float* out) {
  float sum = 0;
  int turn = 0;
  while (turn < 8) {
    if (++turn % 2 == threadIdx.x % 2) continue;
    sum += in[32 * turn + threadIdx.x];
  }
  if (threadIdx.x > 3) { if (threadIdx.x > 29) return; sum += 1; }
  out[threadIdx.x] = sum;
}
__global__ void casts(float* out) {
  __shared__ __align__(16) float tile[128];
  *(float4*)&tile[4 * threadIdx.x] = make_float4(1, 2, 3, threadIdx.x);
  __syncthreads();
  __align__(16) float own[8];
  for (int i = 0; i < 2; ++i) *(float4*)&own[4 * i] = *(float4*)&tile[4 * (threadIdx.x ^ (i + 1))];
  for (float value : own) out[threadIdx.x] += value;
}
__global__ void in_pairs(const float* in, float* out) {
  __shared__ float4 tile[32];
  const float& cell = in[threadIdx.x];
  tile[threadIdx.x] = {cell, cell * in[threadIdx.x], 0, cell};
  __syncthreads();
  float4 first;
  memcpy(&first, &tile[0], sizeof first);
  const float2 mine = ((float2*)tile)[threadIdx.x / 2];
  out[threadIdx.x] = first.x * first.y * first.z * first.w + mine.x * mine.y;
}
int main() {
  char *in, *out;
  cudaMallocManaged(&in, 8192);
  cudaMalloc(&out, 8192);
  transpose<0><<<1, dim3(32, 32)>>>((double*)in, (double*)out);
  transpose<1><<<1, dim3(32, 32)>>>((double*)in, (double*)out);
  wide<<<1, 32>>>((float4*)in, (float4*)out);
  strided<<<1, 32>>>((float*)in, (float*)out);
  skips<<<1, 32>>>((float*)in, (float*)out);
  casts<<<1, 32>>>((float*)in);
  in_pairs<<<1, 32>>>((float*)in, (float*)out);
  cudaFree(in);
  cudaFree(out);
})";

void require_counts(const json& launches) {
  const auto counts = [&](int launch, const char* kind, const char* unit) {
    return std::pair<int, int>(launches[launch][kind]["requests"], launches[launch][kind][unit]);
  };
  CHECK(launches[0]["kernel"] == "transpose<0>");
  CHECK(counts(0, "global_load", "sectors") == std::pair(32, 32 * 8));
  CHECK(counts(0, "shared_store", "wavefronts") == std::pair(32, 32 * 32));
  CHECK(counts(1, "shared_store", "wavefronts") == std::pair(32, 32 * 2));
  CHECK(launches[1]["barriers"] == 1);
  CHECK(counts(2, "global_load", "sectors") == std::pair(1, 16));
  CHECK(counts(3, "global_load", "sectors") == std::pair(1, 32));
  CHECK(counts(5, "shared_load", "wavefronts") == std::pair(2, 8));
  CHECK(counts(6, "global_load", "sectors") == std::pair(1, 4));
  CHECK(counts(6, "shared_load", "wavefronts") == std::pair(2, 2 + 1));
  CHECK(counts(4, "global_store", "lanes") == std::pair(1, 30));
}

TEST_CASE("requests are counted as the hardware's rules say, the same on every run") {
  if (!has_program("clang++")) return;
  const Simulated first = simulate_text(counted_program);
  CHECK(first.result.succeeded());
  require_counts(first.report()["launches"]);
  REQUIRE_SAYS(first.result.output, "← most waste");

  const ScratchFolder scratch;
  write_file(scratch.path() / "a.cu", edited(counted_program, "__syncthreads();\n  out", "out"));
  const Simulated racy = simulate_file(scratch.path() / "a.cu");
  CHECK(racy.result.exit_code == 1);
  CHECK(racy.report()["exit_code"] == 0);
  CHECK(racy.report()["findings"][0]["kind"] == "race");
  CHECK(racy.report_text == simulate_file(scratch.path() / "a.cu").report_text);
}

TEST_CASE("nvcc's optimised code gives the same counts", "[needs-nvcc]") {
  if (!has_program("nvcc") || !has_program("clang++")) return;
  const json launches = simulate_text(counted_program, {"--nvcc"}).report()["launches"];
  require_counts(launches);
  // Lanes that skip a turn of the loop wait for the others. LLVM makes two loops of this one.
  CHECK(launches[4]["global_load"]["requests"] == 8);
}

TEST_CASE("options, arguments, output and the exit code get through, and a saved file's marks do no harm") {
  if (!has_program("clang++")) return;
  const ScratchFolder scratch;
  write_file(scratch.path() / "extra.h", "constexpr int extra = 2;\n");
  const Simulated run = simulate_text(
      "\xEF\xBB\xBF#include \"extra.h\"\r\n__device__ int cell;\r\n"
      "__global__ void say(int n) { if (threadIdx.x == 1) cell = n; printf(\"%d:%4.1f%s\\n\", threadIdx.x, n "
      "/ 2.0, \"<b>\"); }\r\n"
      "int main(int, char** argv) { say<<<1, 2>>>(SIZE + extra + atoi(argv[1])); return 3; }\r\n",
      {"-I", scratch.path(), "-D", "SIZE=10", "--thread", "1", "--html", scratch.path() / "page.html", "--",
       "-5"});
  REQUIRE_SAYS(run.result.output, "line 3: writes cell[0] = 7\n0: 3.5<b>\n1: 3.5<b>\n");
  CHECK(run.report()["exit_code"] == 3);
  CHECK(run.result.exit_code == 1);
  const std::string page = read_file(scratch.path() / "page.html");
  REQUIRE_SAYS(page, "\"&lt;b&gt;\"");
  REQUIRE_SAYS(page, "<svg");
}

TEST_CASE("the report is the same on any number of cores, with a race between far blocks too") {
  if (!has_program("clang++")) return;
  const ScratchFolder scratch;
  write_file(scratch.path() / "a.cu", R"(
__global__ void sums(const int* in, int* out, int last) {
  int sum = 0;
  for (int i = 0; i < 500; ++i) sum += in[(threadIdx.x * blockIdx.x + i) % 999];
  out[min(blockIdx.x, last) * 64 + threadIdx.x] = sum + blockIdx.x;
}
int main() {
  int *in, *out;
  cudaMallocManaged(&in, 4000);
  cudaMalloc(&out, 4 * 64 * 200);
  for (int last : {199, 180}) sums<<<200, 64>>>(in, out, last);
})");
  std::set<std::string> reports;
  for (const char* cores : {"1", "2", "7"}) {
    setenv(sim::threads_variable, cores, 1);
    const Simulated run = simulate_file(scratch.path() / "a.cu");
    CHECK(run.report()["findings"][0]["kind"] == "race");
    reports.insert(run.report_text);
  }
  unsetenv(sim::threads_variable);
  CHECK(reports.size() == 1);
}

TEST_CASE("several files make one program, a changed header is noticed, and a target sets the limits") {
  if (!has_program("clang++")) return;
  const ScratchFolder scratch;
  write_file(scratch.path() / "size.h", "#define BYTES 90000\n");
  write_file(scratch.path() / "kernel.cu",
             "#include \"size.h\"\n__global__ void nothing() {}\nvoid launch() {\n"
             "cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);\n"
             "nothing<<<1, 1, BYTES>>>(); }\n");
  write_file(
      scratch.path() / "main.cpp",
      "#include <cuda_runtime.h>\n#include <cstdio>\nvoid launch();\nint main() { cudaDeviceProp gpu;\n"
      "cudaGetDeviceProperties(&gpu, 0); printf(\"%d SMs\\n\", gpu.multiProcessorCount); launch(); }\n");
  const auto on = [&](const char* target) {
    return convlab_command(
        {"sim", scratch.path() / "main.cpp", scratch.path() / "kernel.cu", "--target", target});
  };
  const ProcessResult large = on("a100");
  CHECK(large.succeeded());
  REQUIRE_SAYS(large.output, "108 SMs");
  REQUIRE_SAYS(on("t4").output, "bad-launch");
  write_file(scratch.path() / "size.h", "#define BYTES 200000\n");
  CHECK_FALSE(on("a100").succeeded());
  CHECK(on("a101").exit_code == 2);
}

TEST_CASE("what nvcc would refuse is a warning, or an error if it cannot be meant") {
  if (!has_program("clang++")) return;
  const json findings = simulate_text(
                            "#include <algorithm>\n__global__ void clip(int* a) { *a = std::min(*a, 3); }\n"
                            "int main() { cudaThreadSynchronize(); }\n")
                            .report()["findings"];
  REQUIRE(findings.size() == 2);
  REQUIRE_SAYS(findings[0]["message"].get<std::string>(), "for std::min in a kernel");
  for (const int i : {0, 1}) {
    CHECK(findings[i]["kind"] == "not-portable");
    CHECK(findings[i]["line"] == 2 + i);
  }
  const ScratchFolder scratch;
  write_file(
      scratch.path() / "a.cu",
      "constexpr int taps[] = {1, 2};\n__global__ void pick(int* a) { *a = taps[*a]; }\nint main() {}\n");
  const ProcessResult result = convlab_command({"sim", scratch.path() / "a.cu"});
  CHECK(result.exit_code == 1);
  REQUIRE_SAYS(result.output, "__constant__");
}

TEST_CASE("a part of CUDA that is missing is named, with its line") {
  if (!has_program("clang++")) return;
  for (const auto& [line, name] : {std::pair("#include <curand_kernel.h>", "curand_kernel.h"),
                                   {"cudaGraph_t graph;", "cudaGraph_t"},
                                   {"int f(cudaDeviceProp gpu) { return gpu.maxSurface1D; }", "maxSurface1D"},
                                   {"void f() { cublasSgetrfBatched(); }", "cublasSgetrfBatched"},
                                   {"__device__ void f() { tex2D<cudaExtent>(0, 0, 0); }", "tex2D"},
                                   {"texture<float> pixels;", "texture"},
                                   {"__device__ int f() { return __vabsdiffu4(1, 2); }", "__vabsdiffu4"}}) {
    const json finding =
        simulate_text(std::string("\n") + line + "\nint main() {}\n").report()["findings"][0];
    CHECK(finding["kind"] == "unsupported");
    CHECK(finding["line"] == 2);
    REQUIRE_SAYS(finding["message"].get<std::string>(), name);
  }
}

TEST_CASE("a slip is a compile error, and a missing file is bad input") {
  if (!has_program("clang++")) return;
  const ScratchFolder scratch;
  write_file(scratch.path() / "a.cu", "int main() { return cuont; }\n");
  const ProcessResult result = convlab_command({"sim", scratch.path() / "a.cu"});
  CHECK(result.exit_code == 1);
  REQUIRE_SAYS(result.output, "a.cu:1:21: error");
  CHECK(convlab_command({"sim", scratch.path() / "b.cu"}).exit_code == 2);
}

}  // namespace convlab::reports_test
