// The simulator beside Oclgrind, with its race checks on, on one tiled convolution.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "compiler/cuda_build.hpp"
#include "curriculum/installation.hpp"
#include "system/process.hpp"

namespace convlab {
namespace {

constexpr Limits generous{.cpu_seconds = 1000, .wall_seconds = 1000, .memory_bytes = 8192 * mebibyte};

constexpr std::string_view opencl_words = R"(#define KERNEL kernel
#define GLOBAL global
#define SHARED local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD(letter, number) get_local_id(number)
#define BLOCK(letter, number) get_group_id(number)
)";

fs::path source(const char* extension) {
  return course_folder("chapters").parent_path() / "benchmarks" /
         (std::string("tiled_convolution") + extension);
}

std::pair<double, std::string> seconds_and_output(const Command& command) {
  const Timer timer;
  const ProcessResult result = run(command, generous);
  if (!result.succeeded()) throw std::runtime_error(command.arguments.front() + " failed: " + result.output);
  return {timer.seconds(), result.output};
}

double oclgrind_seconds(int size, const fs::path& folder) {
  write_file(folder / "kernel.cl", std::string(opencl_words) + read_file(source(".inc")));
  write_file(folder / "launch",
             fmt::format("kernel.cl\nconvolve\n{0} {0} {0}\n8 8 8\n<size={1} fill=1>\n<size=108 fill=1>\n"
                         "<size={1} fill=0>\n<size=4>\n{0}\n",
                         size, 4 * size * size * size));
  const auto [seconds, diagnostics] =
      seconds_and_output({.arguments = {"oclgrind-kernel", "--data-races", "launch"}, .folder = folder});
  if (!diagnostics.empty()) throw std::runtime_error("Oclgrind says: " + diagnostics);
  return seconds;
}

void simulate(benchmark::State& state, const fs::path& program, bool races_oclgrind) {
  const int size = static_cast<int>(state.range(0));
  double total = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const auto [seconds, kibibytes] = seconds_and_output({.arguments = {program, std::to_string(size)}});
    state.SetIterationTime(seconds);
    total += seconds;
    state.counters["peak_MiB"] = std::stod(kibibytes) / 1024;
  }
  const double mean = total / static_cast<double>(state.iterations());
  state.counters["ns_per_output"] = 1e9 * mean / size / size / size;
  if (races_oclgrind && size == 64)
    state.counters["times_Oclgrind"] = oclgrind_seconds(size, program.parent_path()) / mean;
}

}  // namespace
}  // namespace convlab

int main(int argc, char** argv) try {
  using namespace convlab;
  benchmark::Initialize(&argc, argv);
  const ScratchFolder scratch;
  const fs::path program = build_simulated_program({source(".cu")}, scratch.path());
  const bool has_oclgrind = run({.arguments = {"oclgrind-kernel", "--version"}}, {}).exit_code != not_started;
  if (!has_oclgrind) fmt::print("Oclgrind is not installed, so the simulator runs alone.\n");
  benchmark::RegisterBenchmark("tiled_convolution", simulate, program, has_oclgrind)
      ->Arg(32)
      ->Arg(64)
      ->Arg(128)
      ->UseManualTime()
      ->Iterations(3)
      ->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
