#include "compiler/cuda_build.hpp"

#include <fmt/format.h>

#include "check/failure.hpp"
#include "compiler/cache.hpp"
#include "compiler/compiler_output.hpp"
#include "compiler/gpu.hpp"
#include "compiler/precompiled_header.hpp"
#include "curriculum/installation.hpp"
#include "sandbox/sandbox.hpp"
#include "sim/compiler/cuda_to_ptx.hpp"
#include "system/command_words.hpp"
#include "system/parallel.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

using namespace command_words;

std::string run_step(const Words& arguments, const fs::path& folder = {}, const Sandbox* sandbox = nullptr) {
  Command command{
      .arguments = arguments, .environment = {"LC_ALL=C"}, .folder = folder, .cap_address_space = true};
  if (!folder.empty()) command.environment.push_back("TMPDIR=" + folder.string());
  const ProcessResult result = run_in(sandbox, command, sim::cuda_compiler_limits);
  if (result.exit_code == not_started) {
    throw Rejection({.status = Status::unavailable,
                     .summary = arguments.front() == "nvcc"
                                    ? "nvcc is not in PATH. It comes with the CUDA Toolkit."
                                    : "clang++ is not installed. Run make."});
  }
  if (result.succeeded()) return result.output;
  throw Rejection(
      compiler_overrun(result, sim::cuda_compiler_limits)
          .value_or(Failure{
              .status = Status::compile_error, .summary = "It does not compile.", .picture = result.output}));
}

const std::string& clang_version() {
  static const std::string version = run_step(words("clang++ --version"));
  return version;
}

// `arguments` end with "-o" and a name. Errors come from the plain command, so that the cache can neither
// cause nor change one.
std::string run_clang(const Words& arguments, const CudaSource& source, const fs::path& folder) {
  Words command(arguments.begin(), arguments.end() - 2);
  std::erase(command, source.file.string());
  try {
    if (const Words start = precompiled_cuda_flags(command, clang_version(), source.sandbox); !start.empty())
      return run_step(arguments + start, folder, source.sandbox);
  } catch (const Rejection& rejection) {
    if (rejection.failure.picture.empty()) throw;
  }
  return run_step(arguments, folder, source.sandbox);
}

Words nvcc_command(const CudaSource& source) {
  Words flags = source.flags;
  std::erase_if(flags,
                [](const std::string& flag) { return flag.starts_with("-W") || flag.starts_with("-f"); });
  // conda-forge's g++ is newer than any that nvcc accepts. The Toolkit was installed for the system's own.
  if (const char* system = "/usr/bin/g++"; std::getenv("PIXI_PROJECT_ROOT") != nullptr && fs::exists(system))
    flags = flags + Words{"-ccbin", system};
  return words("nvcc -std=c++20 -x cu -lineinfo --extended-lambda --expt-relaxed-constexpr") + flags +
         Words{source.file};
}

fs::path simulator_headers() {
  return course_folder("common") / "sim/include";
}

// A dry run prints nvcc's settings, as `#$ NAME="-Ia" "-Ib"`.
Words nvcc_setting(const std::string& name) {
  const std::string settings = run_step(words("nvcc --dryrun -x cu -c /dev/null"));
  Words flags = split(Pattern("#\\$ " + name + "=(.*)").search(settings)[1], '"');
  std::erase_if(flags,
                [](const std::string& flag) { return !flag.starts_with('-') || flag.ends_with("/stubs"); });
  return flags;
}

}  // namespace

Failure no_lowering() {
  return {.status = Status::unavailable,
          .summary = "The simulator's compiler is not built. Install clang and llvm-dev, then run make."};
}

std::string compile_cuda(const CudaSource& source, const fs::path& folder) {
  if (source.device == Device::gpu) {
    // Unused names, which a skeleton has, are clang's to point out.
    return run_step(nvcc_command(source) +
                        Words{"-arch=" + gpu_architecture(), "-include",
                              course_folder("common") / "cuda/timed_copies.hpp"} +
                        words("-c -O3 -Xcompiler -fPIC -Xptxas -warn-spills -diag-suppress 177 -o object.o"),
                    folder, source.sandbox);
  }
  const sim::CudaFile file{source.file,
                           source.flags + Words{fmt::format("-DCONVLAB_ARCH={}0", source.capability)},
                           simulator_headers()};
  std::string warnings;
  if (source.device == Device::simulator) {
    if (!fs::exists(helper_path(lowering_helper))) throw Rejection(no_lowering());
    warnings = sim::write_programs(
        file, helper_path(lowering_helper), source.variables, [&](const Words& arguments) {
          return arguments.front() == "clang++" ? run_clang(arguments, source, folder)
                                                : run_step(arguments, folder, source.sandbox);
        });
  } else {
    run_step(nvcc_command(source) + Words{fmt::format("-arch=compute_{}", source.capability)} +
                 words("-ptx -o device.ptx"),
             folder, source.sandbox);
  }
  // The runtime reads it as a C string.
  write_file(folder / "device.ptx", read_file(folder / "device.ptx") + '\0');
  // Each call must return to its own line, for a finding to name it.
  return warnings +
         run_clang(sim::clang_command(file) +
                       words("--cuda-host-only -c -O1 -fno-optimize-sibling-calls -ffp-contract=off -fPIC") +
                       words("-gline-tables-only -gdwarf-4 -gdwarf-aranges -Wall -Werror=return-type") +
                       words("-Wno-unused-function -Wno-unused-const-variable") +
                       words("-Xclang -fcuda-include-gpubinary -Xclang device.ptx -o object.o"),
                   source, folder);
}

Words cuda_language_flags() {
  return sim::cuda_language_flags(simulator_headers());
}

Words cuda_header_flags(Device device) {
  if (device == Device::gpu) return nvcc_setting("INCLUDES");
  return {"-isystem" + simulator_headers().string()};
}

Words cuda_link_flags(Device device) {
  if (device == Device::gpu) {
    // NVIDIA's libraries are loaded by name, and are often not on the loader's path.
    Words flags;
    for (const std::string& folder : nvcc_setting("LIBRARIES"))
      flags = flags + Words{folder, "-Xlinker", "-rpath=" + folder.substr(2)};
    return flags + words("-lcudart_static -ldl -lrt -pthread");
  }
  const fs::path runtime = helper_path("cuda-runtime.so");
  // The runtime's own libraries lie with g++. Under pixi, clang would not look there.
  const std::string libraries = fs::path(compiler()).parent_path().parent_path() / "lib";
  return {runtime,
          "-Xlinker",
          "-rpath=" + runtime.parent_path().string(),
          "-Xlinker",
          "-rpath-link=" + libraries,
          "-Xlinker",
          "-rpath=" + libraries,
          "-pthread"};
}

std::string cuda_toolchain_digest(Device device) {
  std::error_code absent;
  const auto lowering_built =
      fs::last_write_time(helper_path(lowering_helper), absent).time_since_epoch().count();
  return digest(
      (device != Device::gpu ? clang_version() + std::to_string(lowering_built) : gpu_architecture()) +
      (device != Device::simulator ? run_step(words("nvcc --version")) : ""));
}

fs::path build_simulated_program(const CudaSource& source, const fs::path& folder) {
  compile_cuda(source, folder);
  fs::path program = folder / source.file.stem();
  run_step(Words{"clang++", "-pie", folder / "object.o", "-o", program} + cuda_link_flags(source.device));
  return program;
}

namespace {

bool is_cuda_file(const CudaSource& source) {
  return source.file.extension() != ".c" && source.file.extension() != ".cpp" &&
         source.file.extension() != ".cc" && source.file.extension() != ".cxx";
}

Words host_command(const CudaSource& source) {
  const Words language = source.file.extension() == ".c" ? words("clang -xc") : words("clang++ -std=c++20");
  return language + words("-ferror-limit=3 -fno-crash-diagnostics") + cuda_header_flags(Device::simulator) +
         source.flags + Words{source.file};
}

// A digest of the file and of the program's own headers that it includes.
std::string digest_with_headers(const CudaSource& source) {
  const Words command =
      is_cuda_file(source)
          ? sim::clang_command({source.file, source.flags, simulator_headers()}) + words("--cuda-host-only")
          : host_command(source);
  // It is a rule for make, in which a backslash comes before a space in a name.
  const std::string rule =
      replaced(replaced(run_step(command + words("-MM -MG -w -MT all")), "\\\n", ""), "\\ ", "\n");
  std::string all = read_file(source.file);
  for (const std::string& word : split(rule.substr(0, rule.find_last_not_of('\n') + 1), ' ')) {
    const fs::path header = replaced(replaced(replaced(word, "\n", " "), "\\#", "#"), "$$", "$");
    all += header.string() + (fs::is_regular_file(header) ? digest(read_file(header)) : "");
  }
  return digest(all);
}

std::string compile_in_dialect(CudaSource source, const fs::path& folder, const char* dialect) {
  if (source.file.extension() != ".c")
    source.flags = source.flags + Words{dialect, "-Wno-register", "-Wno-c++11-narrowing"};
  if (is_cuda_file(source)) return compile_cuda(source, folder);
  return run_step(host_command(source) + words("-c -O2 -fno-optimize-sibling-calls -ffp-contract=off -fPIC "
                                               "-gline-tables-only -gdwarf-4 -gdwarf-aranges -o object.o"),
                  folder);
}

// nvcc reads C++17 unless it is told otherwise, and some programs are not valid C++20.
std::string compile_any(const CudaSource& source, const fs::path& folder) {
  try {
    return compile_in_dialect(source, folder, "-std=c++17");
  } catch (const Rejection& in_17) {
    if (in_17.failure.picture.empty()) throw;
    try {
      return compile_in_dialect(source, folder, "-std=c++20");
    } catch (const Rejection& in_20) {
      throw contains(in_20.failure.picture, "conflicts with target of using") ? in_17 : in_20;
    }
  }
}

}  // namespace

std::string ptxas_report(const std::vector<CudaSource>& sources) {
  std::string report;
  for (const CudaSource& source : sources) {
    if (!is_cuda_file(source)) continue;
    const Words command = nvcc_command(source) + Words{fmt::format("-arch=sm_{}", source.capability)} +
                          words("-w -cubin -Xptxas -v -o /dev/null");
    try {
      const std::string key =
          join(command + Words{run_step(words("nvcc --version")), digest_with_headers(source)}, "\n");
      report += read_file(
          cached(key, {"report"},
                 [&](const fs::path& folder) { write_file(folder / "report", run_step(command, folder)); }) /
          "report");
    } catch (const Rejection&) {
      // Its kernels get an estimate.
    }
  }
  return report;
}

SimulatedProgram cached_simulated_program(const std::vector<CudaSource>& sources) {
  const Device device = sources.front().device;
  const std::string settings = headers_digest() + cuda_toolchain_digest(device);
  std::vector<fs::path> folders(sources.size());
  const bool uses_openmp = std::ranges::any_of(
      sources, [](const CudaSource& source) { return contains(read_file(source.file), "omp.h>"); });
  const Words openmp = uses_openmp ? Words{"-fopenmp"} : Words{};
  in_parallel(sources.size(), usable_cores(), [&](std::size_t i) {
    CudaSource source = sources[i];
    source.flags = source.flags + openmp;
    const std::string key = join(
        Words{settings, fmt::format("{} {}", source.capability, source.variables == sim::Variables::kept),
              digest_with_headers(source)} +
            source.flags,
        "\n");
    folders[i] = cached(key, {"object.o", "warnings"}, [&](const fs::path& folder) {
      write_file(folder / "warnings", compile_any(source, folder));
    });
  });
  SimulatedProgram program;
  const std::string name = sources.front().file.stem();
  Words link = Words{"clang++", "-pie", "-o", "bin/" + name} + openmp;
  for (const fs::path& folder : folders) {
    link.push_back(folder / "object.o");
    program.warnings += read_file(folder / "warnings");
  }
  link = link + cuda_link_flags(device);
  program.path = cached(join(link, "\n"), {"bin/" + name},
                        [&](const fs::path& folder) {
                          fs::create_directory(folder / "bin");
                          run_step(link, folder);
                        }) /
                 "bin" / name;
  return program;
}

}  // namespace convlab
