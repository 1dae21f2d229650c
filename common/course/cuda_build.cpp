#include "course/cuda_build.hpp"

#include <fmt/core.h>

#include <regex>

#include "check/failure.hpp"
#include "course/card.hpp"
#include "course/installation.hpp"
#include "course/isolation.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

using Words = std::vector<std::string>;

constexpr Limits cuda_compiler_limits{
    .cpu_seconds = 120, .wall_seconds = 600, .memory_bytes = 4096 * mebibyte};

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words words(std::string_view text) {
  return split(text, ' ');
}

std::string run_step(const Words& arguments, const fs::path& folder = {}, const Cell* cell = nullptr) {
  const Ending ending = run_in(cell, {.arguments = arguments, .environment = {"LC_ALL=C"}, .folder = folder},
                               cuda_compiler_limits);
  if (ending.exit_code == not_started) {
    throw Rejection({.status = Status::unavailable,
                     .summary = arguments.front() == "nvcc"
                                    ? "nvcc is not in PATH. It comes with the CUDA Toolkit."
                                    : "clang++ is not installed. Run make."});
  }
  if (!ending.succeeded())
    throw Rejection(
        {.status = Status::compile_error, .summary = "It does not compile.", .picture = ending.output});
  return ending.output;
}

Words clang_command(const CudaSource& source) {
  return words("clang++ -std=c++20 -ferror-limit=3 -fdebug-compilation-dir=.") + cuda_language_flags() +
         source.flags + Words{source.file};
}

Words nvcc_command(const CudaSource& source) {
  return words("nvcc -std=c++20 -x cu -lineinfo --extended-lambda --expt-relaxed-constexpr") + source.flags +
         Words{source.file};
}

// A dry run prints nvcc's settings, as `#$ NAME="-Ia" "-Ib"`.
Words nvcc_setting(const std::string& name) {
  const std::string settings = run_step(words("nvcc --dryrun -x cu -c /dev/null"));
  std::smatch line;
  std::regex_search(settings, line, std::regex("#\\$ " + name + "=(.*)"));
  Words flags = split(line.str(1), '"');
  std::erase_if(flags,
                [](const std::string& flag) { return !flag.starts_with('-') || flag.ends_with("/stubs"); });
  return flags;
}

// A GPU copies a float4, or any struct aligned as one is, in one instruction. Unoptimised clang would take
// two, and so hide both a misalignment and the gain.
// After a cast clang may know the alignment of only one side, but both have the same type.
std::string widen_copies(const std::string& llvm_code) {
  static const std::regex copy(
      R"(call void @llvm\.memcpy[.\w]*\((i8\*|ptr) align (\d+) (.+), (?:i8\*|ptr) align (\d+) (.+), i64 (8|16|32|48|64), i1 false\))");
  std::string widened;
  for (const std::string& line : split(llvm_code)) {
    std::smatch match;
    const bool is_copy = contains(line, "@llvm.memcpy") && std::regex_search(line, match, copy);
    const int size = is_copy ? std::stoi(match[6]) : 0;
    if (!is_copy || std::max(std::stoi(match[2]), std::stoi(match[4])) < std::min(size, 16)) {
      widened += line + "\n";
      continue;
    }
    std::string moves = ".reg .b64 wide<2>;";
    for (int at = 0; at < size; at += 16) {
      moves += fmt::format(" ld{1} {2}, [$1+{0}]; st{1} [$0+{0}], {2};", at, size == 8 ? ".b64" : ".v2.b64",
                           size == 8 ? "wide0" : "{wide0, wide1}");
    }
    widened += fmt::format("call void asm sideeffect \"{0}\", \"l,l,~{{memory}}\"({1} {2}, {1} {3}){4}\n",
                           moves, match.str(1), match.str(3), match.str(5), match.suffix().str());
  }
  return widened;
}

// Optimisation would erase faults, such as a read of an unset cell. With errno in play, maths stays as calls.
void compile_unoptimised(const CudaSource& source, const fs::path& folder) {
  run_step(clang_command(source) +
               words("--cuda-device-only -S -emit-llvm -O0 -gline-directives-only -o device.ll") +
               words("-Xclang -fmath-errno -ffp-contract=off -Xclang -target-feature -Xclang +ptx63") +
               words("-Xclang -fsanitize=array-bounds -Xclang -fsanitize-recover=array-bounds"),
           folder, source.cell);
  write_file(folder / "device.ll", widen_copies(read_file(folder / "device.ll")));
  run_step(words("clang++ -cc1 -triple nvptx64-nvidia-cuda -target-cpu sm_70 -target-feature +ptx63") +
               words("-O0 -S -x ir device.ll -o device.ptx"),
           folder, source.cell);
}

}  // namespace

std::string compile_cuda(const CudaSource& source, const fs::path& folder) {
  if (source.device == Device::card) {
    // Unused names, which a skeleton has, are clang's to point out.
    return run_step(nvcc_command(source) + Words{"-arch=" + card_architecture()} +
                        words("-c -O3 -Xcompiler -fPIC -Xptxas -warn-spills -diag-suppress 177 -o object.o"),
                    folder, source.cell);
  }
  if (source.device == Device::simulator) {
    compile_unoptimised(source, folder);
  } else {
    run_step(nvcc_command(source) + words("-ptx -arch=compute_75 -o device.ptx"), folder, source.cell);
  }
  // The runtime reads it as a C string.
  write_file(folder / "device.ptx", read_file(folder / "device.ptx") + '\0');
  // Each call must return to its own line, for a finding to name it.
  return run_step(clang_command(source) +
                      words("--cuda-host-only -c -O1 -fno-optimize-sibling-calls -ffp-contract=off -fPIC") +
                      words("-gline-tables-only -gdwarf-4 -Wall -Werror=return-type") +
                      words("-Wno-unused-function -Wno-unused-const-variable") +
                      words("-Xclang -fcuda-include-gpubinary -Xclang device.ptx -o object.o"),
                  folder, source.cell);
}

Words cuda_language_flags() {
  // The SDK's version chooses the calls by which a kernel is launched.
  return words("-xcuda -nocudainc -nocudalib --cuda-path=/nonexistent --cuda-gpu-arch=sm_70") +
         words("-Xclang -target-sdk-version=11.0 -Wno-unknown-cuda-version -Wno-c++11-narrowing") +
         Words{"-includecuda_runtime.h"} + cuda_header_flags(Device::simulator);
}

Words cuda_header_flags(Device device) {
  if (device == Device::card) return nvcc_setting("INCLUDES");
  return {"-isystem" + (course_folder("common") / "sim/include").string()};
}

Words cuda_link_flags(Device device) {
  if (device == Device::card) {
    // NVIDIA's libraries are loaded by name, and are often not on the loader's path.
    Words flags;
    for (const std::string& folder : nvcc_setting("LIBRARIES"))
      flags = flags + Words{folder, "-Xlinker", "-rpath=" + folder.substr(2)};
    return flags + words("-lcudart_static -ldl -lrt -pthread");
  }
  const fs::path runtime = helper_path("cuda-runtime.so");
  return {runtime, "-Xlinker", "-rpath=" + runtime.parent_path().string(), "-pthread"};
}

std::string cuda_toolchain_digest(Device device) {
  return digest((device != Device::card ? run_step(words("clang++ --version")) : card_architecture()) +
                (device != Device::simulator ? run_step(words("nvcc --version")) : ""));
}

fs::path build_simulated_program(const CudaSource& source, const fs::path& folder) {
  compile_cuda(source, folder);
  fs::path program = folder / source.file.stem();
  run_step(Words{"clang++", "-pie", folder / "object.o", "-o", program} + cuda_link_flags(source.device));
  return program;
}

}  // namespace convlab
