#include "course/opencl_build.hpp"

#include "course/cache.hpp"
#include "course/compiler_output.hpp"
#include "course/installation.hpp"
#include "system/process.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

constexpr Limits clang_limits{.cpu_seconds = 30, .wall_seconds = 120, .memory_bytes = 2048 * mebibyte};

// Optimisation would erase faults, as it does in CUDA.
Ending run_clang(const std::string& flags, const std::vector<std::string>& more, const fs::path& folder) {
  std::vector<std::string> arguments =
      split("clang " + join(opencl_language_flags(), " ") +
                " -target nvptx64-nvidia-nvcl -march=sm_70 --cuda-path=/nonexistent -O0 "
                "-gline-directives-only -fdebug-compilation-dir=. -ffp-contract=off -w -ferror-limit=1 "
                "-Xclang -cl-ext=-cl_khr_fp16 "
                "-Xclang -fsanitize=array-bounds -Xclang -fsanitize-recover=array-bounds " +
                flags,
            ' ');
  std::erase(arguments, "");
  arguments.insert(arguments.end(), more.begin(), more.end());
  Ending ending = run({.arguments = arguments, .environment = {"LC_ALL=C"}, .folder = folder}, clang_limits);
  if (ending.exit_code == not_started)
    throw Rejection({.status = Status::unavailable, .summary = "clang is not installed. Run make."});
  return ending;
}

}  // namespace

std::vector<std::string> opencl_language_flags() {
  return {"-xcl", "-cl-std=CL1.2"};
}

void precompile_opencl_built_ins(const fs::path& common, const fs::path& folder) {
  const Ending ending = run_clang("-cl-no-stdinc -S -Xclang -emit-pch -Xclang -fno-pch-timestamp -o",
                                  {opencl_built_ins_name, common / "sim/include/opencl/built_ins.h"}, folder);
  if (!ending.succeeded())
    throw Rejection({.status = Status::internal_error,
                     .summary = "The simulator's built-ins do not compile.",
                     .picture = ending.output});
}

fs::path opencl_built_ins() {
  const fs::path common = course_folder("common");
  const auto precompile = [&](const fs::path& folder) { precompile_opencl_built_ins(common, folder); };
  return cached(common.string() + headers_digest() + run_clang("--version", {}, {}).output,
                {opencl_built_ins_name}, precompile) /
         opencl_built_ins_name;
}

std::string compile_opencl(const Source& source, const std::string& options, const fs::path& built_ins) {
  const ScratchFolder scratch;
  write_source(scratch.path(), source);
  const Ending ours = run_clang(options + " -cl-no-stdinc -S -o kernels.ptx -include-pch",
                                {built_ins, source.name}, scratch.path());
  if (ours.succeeded()) return read_file(scratch.path() / "kernels.ptx");

  // With every standard function declared, what is still an error is the file's own.
  const Ending standard = run_clang(options + " -fsyntax-only -Dtodo()= -cl-no-stdinc -include opencl-c.h",
                                    {source.name}, scratch.path());
  if (!standard.succeeded()) throw Rejection({.status = Status::compile_error, .picture = standard.output});
  Failure failure = first_error(ours.output, source.name);
  failure.status = Status::faulty;
  failure.summary = "unsupported: " + failure.summary;
  failure.diagnosis =
      "This is OpenCL, but the simulator lacks that built-in function, or that form of it. Write the line "
      "without it.";
  throw Rejection(failure);
}

}  // namespace convlab
