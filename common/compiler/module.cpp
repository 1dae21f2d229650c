#include "compiler/module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "compiler/cache.hpp"
#include "compiler/compiler_output.hpp"
#include "compiler/object_symbols.hpp"
#include "compiler/opencl_build.hpp"
#include "compiler/precompiled_header.hpp"
#include "curriculum/installation.hpp"
#include "sandbox/sandbox.hpp"
#include "system/command_words.hpp"
#include "system/text.hpp"

namespace convlab {
namespace {

constexpr Limits compiler_limits{
    .cpu_seconds = 30, .wall_seconds = 120, .memory_bytes = 3072 * mebibyte, .output_bytes = mebibyte};

using namespace command_words;

ProcessResult run_compiler(const Words& arguments, const fs::path& folder, const Sandbox* sandbox) {
  return run_in(sandbox,
                {.arguments = Words{compiler()} + arguments,
                 .environment = {"LC_ALL=C", "TMPDIR=" + folder.string(), "PWD=" + folder.string()},
                 .folder = folder,
                 .cap_address_space = true},
                compiler_limits);
}

// What the compiler said, if it succeeded. Errors are placed in `file`; a link has none.
std::string output_if_compiled(const ProcessResult& result, const std::string& file) {
  if (result.succeeded()) return result.output;
  if (result.exit_code == not_started) {
    throw Rejection({.status = Status::unavailable, .summary = compiler() + " is missing: run make."});
  }
  if (const std::optional<Failure> failure = compiler_overrun(result, compiler_limits))
    throw Rejection(*failure);
  throw Rejection(file.empty() ? link_error(result.output) : first_error(result.output, file));
}

void append(Words& flags, const Words& more) {
  flags.insert(flags.end(), more.begin(), more.end());
}

bool is_cuda(const Source& source) {
  return source.name.ends_with(".cu");
}

bool is_opencl(const Source& source) {
  return source.name.ends_with(".cl");
}

// As cached(), but what is made in a sandbox stays there.
fs::path made(const Sandbox* sandbox, const std::string& key, const std::vector<std::string>& products,
              const std::function<void(const fs::path&)>& make) {
  if (sandbox == nullptr) return cached(key, products, make);
  fs::path folder = sandbox->new_folder();
  make(folder);
  return folder;
}

// `compile` sees a copy under its name in the work folder, so an object does not depend on where that is. It
// returns what the compiler said.
template <class Compile>
fs::path cached_object(const Source& source, const std::string& settings, const Sandbox* sandbox,
                       Compile compile) {
  const std::string key = join({headers_digest(), settings, source.name, source.text}, "\n");
  return made(sandbox, key, {"object.o", "warnings"}, [&](const fs::path& folder) {
    write_source(folder, source);
    try {
      write_file(folder / "warnings", first_warnings(compile(folder), source.name));
    } catch (const Rejection&) {
      regular_file_size(folder / source.name);  // If the copy has gone, the error is not the file's.
      throw;
    }
  });
}

// If the file opens with a header that is worth precompiling, `header` names it.
fs::path compile(const Source& source, const Words& flags, const Sandbox* sandbox,
                 const std::string& header = {}) {
  return cached_object(source, toolchain_digest() + join(flags, " "), sandbox, [&](const fs::path& folder) {
    const Words arguments =
        flags + Words{"-fdebug-prefix-map=" + folder.string() + "=.", "-c", source.name, "-o", "object.o"};
    if (const Words start = header.empty() ? Words{} : precompiled_header_flags(header, flags, sandbox);
        !start.empty()) {
      const ProcessResult quick = run_compiler(start + arguments, folder, sandbox);
      // Errors come from the plain command, so that the cache can neither cause nor change one.
      if (quick.succeeded() || quick.overrun) return output_if_compiled(quick, source.name);
    }
    return output_if_compiled(run_compiler(arguments, folder, sandbox), source.name);
  });
}

fs::path compile_kernels(const Source& source, const Recipe& recipe) {
  const CudaSource cuda{
      source.name,       include_flags() + Words{"-DCONVLAB_EXERCISE"},
      recipe.device,     recipe.sandbox,
      recipe.capability, recipe.is_for_debugger ? sim::Variables::kept : sim::Variables::dropped};
  const std::string settings = fmt::format("{} {} {}", cuda_toolchain_digest(recipe.device),
                                           recipe.capability, recipe.is_for_debugger);
  return cached_object(source, settings, recipe.sandbox, [&](const fs::path& folder) {
    try {
      return in_gcc_form(compile_cuda(cuda, folder));
    } catch (const Rejection& rejection) {
      if (rejection.failure.picture.empty()) throw;
      throw Rejection(first_error(in_gcc_form(rejection.failure.picture), source.name));
    }
  });
}

// A .cl file is built when it is run, so its object only holds it, as an opencl::KernelFile.
fs::path embed_kernels(const Source& source, const Sandbox* sandbox) {
  const auto literal = [](const std::string& text) {
    std::string escaped;
    for (const unsigned char byte : text) escaped += fmt::format("\\{:03o}", byte);
    return '"' + escaped + '"';
  };
  return compile({"kernel_file.cpp", fmt::format("const char* convlab_kernel_file[] = {{{}, {}, {}}};",
                                                 literal(source.name), literal(source.text),
                                                 literal(sandbox != nullptr ? sandbox->opencl_built_ins()
                                                                            : opencl_built_ins()))},
                 {"-fPIC", "-fvisibility=hidden"}, sandbox);
}

Words opencl_link_flags() {
  const fs::path runner = helper_path("opencl-runner.so");
  if (!fs::exists(runner))
    throw Rejection(
        {.status = Status::unavailable,
         .summary =
             "OpenCL is not built. Install ocl-icd-opencl-dev and opencl-clhpp-headers, then run make."});
  return {runner, "-Xlinker", "-rpath=" + runner.parent_path().string(), "-lOpenCL"};
}

bool has_cuda(const Recipe& recipe) {
  return std::ranges::any_of(recipe.sources, is_cuda);
}

fs::path shared_adapter_code() {
  return course_folder("common") / "cuda/shared_by_adapters.cpp";
}

fs::path compile_adapter(const Recipe& recipe, const fs::path& adapter) {
  Words flags = compile_flags(recipe.build);
  if (adapter == recipe.inner_adapter) flags.emplace_back("-Dconvlab_offers=convlab_inner_offers");
  flags.emplace_back("-g0");
  // Each access is checked by a call, which compiles sooner than the same check written out.
  flags.emplace_back("--param=asan-instrumentation-with-call-threshold=0");
  // The last two serve the paths by which instructors' adapters included the checks' headers in 0.1.0.
  for (const fs::path& folder :
       {course_root(), course_folder("tests"), course_folder("common") / "compat/checks"})
    flags.push_back("-I" + folder.string());
  if (has_cuda(recipe)) append(flags, cuda_header_flags(recipe.device));
  // It only passes arrays to a device.
  if (recipe.build == Build::fast && (has_cuda(recipe) || std::ranges::any_of(recipe.sources, is_opencl)))
    flags.emplace_back("-Og");
  // A kit runs on another machine, whose processor may be older.
  if (recipe.device == Device::gpu)
    std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-march="); });
  std::string header = "remote/adapter.hpp";
  if (adapter == shared_adapter_code()) {
    header.clear();  // It is compiled only once.
  } else if (has_cuda(recipe)) {
    header = "cuda/shared_by_adapters.hpp";
    append(flags, {"-include", header});
  }
  try {
    return compile({"adapter.cpp", read_file(adapter)}, flags, nullptr, header);
  } catch (Rejection& rejection) {
    Failure& failure = rejection.failure;
    if (failure.status == Status::compile_error) {
      failure = {.status = Status::internal_error,
                 .summary = fmt::format("{} does not compile: {}", display_path(adapter), failure.summary)};
    }
    throw;
  }
}

Module compile_and_link(const Recipe& recipe) {
  const Sandbox* sandbox = recipe.sandbox;
  const auto object_in = [&](const fs::path& folder) {
    return sandbox != nullptr ? sandbox->bring_in(folder / "object.o") : folder / "object.o";
  };
  Module module{.build = recipe.build, .sandbox = sandbox};
  std::vector<std::future<fs::path>> adapters;
  for (const fs::path& adapter :
       {recipe.adapter, recipe.inner_adapter, has_cuda(recipe) ? shared_adapter_code() : fs::path()}) {
    if (!adapter.empty())
      adapters.push_back(std::async(std::launch::async, compile_adapter, recipe, adapter));
  }
  // The sanitizers' libraries are not named: the child has them loaded already.
  Words arguments = words("-shared -o module.so");
  // The child that looks for races has an OpenMP runtime of its own.
  if (recipe.build != Build::race) arguments.emplace_back("-fopenmp");
  Words flags = compile_flags(recipe.build);
  flags.emplace_back("-DCONVLAB_EXERCISE_FILE");
  if (recipe.is_for_debugger) flags.emplace_back("-g2");
  try {
    for (const Source& source : recipe.sources) {
      const fs::path compiled =
          is_cuda(source) ? compile_kernels(source, recipe)
          : is_opencl(source)
              ? embed_kernels(source, sandbox)
              : compile(source, flags, sandbox, recipe.is_for_debugger ? "" : opening_header(source.text));
      const std::string object = read_file(compiled / "object.o");
      reject_inspection_calls(source, object);
      module.starts_threads |= !is_cuda(source) && !is_opencl(source) && starts_threads(object);
      arguments.push_back(compiled / "object.o");
      module.sources.push_back(source.name);
      module.warnings += read_file(compiled / "warnings");
    }
  } catch (const Rejection&) {
    adapters.front().get();  // If that fails too, the fault is the machine's.
    throw;
  }
  for (std::future<fs::path>& adapter : adapters) arguments.push_back(object_in(adapter.get()));
  for (const Library& library : recipe.needs) {
    if (!library.link.empty()) arguments.push_back(library.link);
  }
  if (has_cuda(recipe)) append(arguments, cuda_link_flags(recipe.device));
  if (std::ranges::any_of(recipe.sources, is_opencl) || std::ranges::count(arguments, "-lOpenCL") > 0)
    append(arguments, opencl_link_flags());
  const auto link = [&](const fs::path& folder) {
    output_if_compiled(run_compiler(arguments, folder, sandbox), "");
  };
  module.library = made(sandbox, join(arguments, "\n"), {"module.so"}, link) / "module.so";
  return module;
}

}  // namespace

Recipe fast_recipe(const std::vector<const Exercise*>& exercises, const fs::path& work_folder) {
  Recipe recipe{.build = Build::fast, .adapter = exercises.front()->adapter()};
  for (const Exercise* exercise : exercises) {
    recipe.sources.push_back(read_source(work_folder, exercise->file()));
    recipe.needs.insert(recipe.needs.end(), exercise->needs.begin(), exercise->needs.end());
  }
  return recipe;
}

Recipe probe_recipe() {
  return {.build = Build::fast,
          .adapter = course_folder("common") / "peers/probe.cpp",
          .needs = {{"hwy/highway.h", "libhwy-dev", "-lhwy"}}};
}

Recipe openblas_recipe() {
  return {.build = Build::fast,
          .adapter = course_folder("common") / "peers/openblas_adapter.cpp",
          .needs = {{"cblas.h", "libopenblas-dev", "-lopenblas"}}};
}

bool Module::is_intact() const {
  return sandbox != nullptr ? fs::exists(library) : convlab::is_intact(library.parent_path(), {"module.so"});
}

ChildSetup Module::child_setup(const Limits& limits) const {
  ChildSetup setup{.program = helper_path(build == Build::checked ? "child-checked"
                                          : build == Build::race  ? "child-race"
                                                                  : "child-fast"),
                   .module = library,
                   .sources = sources,
                   .limits = limits};
  if (build != Build::fast) {
    // The user's own settings must not change a verdict, and threads that spin would use up CPU time.
    // The simulator allocates and compares far more than a .cu file's host code does, and needs no watching.
    const bool is_simulated =
        std::ranges::all_of(sources, [](const std::string& name) { return name.ends_with(".cu"); });
    setup.environment = {
        fmt::format("ASAN_OPTIONS=max_allocation_size_mb={}{}", limits.memory_bytes / mebibyte,
                    is_simulated ? ":malloc_context_size=0:quarantine_size_mb=1:intercept_memcmp=0" : ""),
        "UBSAN_",
        "TSAN_",
        "ARCHER_",
        "LD_PRELOAD",
        "OMP_",
        "GOMP_",
        "KMP_",
        "OMP_WAIT_POLICY=passive",
        "OMP_NUM_THREADS=6"};
  }
  // The user's settings could give OpenBLAS a slower kernel. Its idle threads would spin.
  setup.environment.insert(setup.environment.end(), {"OPENBLAS_", "OPENBLAS_NUM_THREADS=1"});
  if (sandbox != nullptr) {
    setup.program = sandbox->translated(setup.program);
    setup.confinement = sandbox->confinement(sandbox->new_folder());
  }
  return setup;
}

Module build_module(const Recipe& recipe) {
  if (recipe.build == Build::race &&
      (!fs::exists(helper_path("child-race")) || version_of("eu-addr2line").empty())) {
    throw Rejection({.status = Status::unavailable,
                     .summary = "This file starts threads, and the search for data races is not installed. "
                                "Install libomp-dev and elfutils, then run make."});
  }
  try {
    return compile_and_link(recipe);
  } catch (const Rejection& rejection) {
    if (rejection.failure.status == Status::unavailable) throw;
    for (const Library& library : recipe.needs) {
      if (is_installed(library)) continue;
      throw Rejection(
          {.status = Status::unavailable,
           .summary = fmt::format("This needs <{}>. Install {}.", library.header, library.package)});
    }
    throw;
  }
}

bool is_installed(const Library& library) {
  const ProcessResult result =
      run({.arguments = {compiler(), "-M", "-x", "c++", "-include", library.header, "/dev/null"}},
          compiler_limits);
  return result.succeeded();
}

}  // namespace convlab
