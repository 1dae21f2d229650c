
#include "compiler/compiler_output.hpp"
#include "opencl/runners.hpp"
#include "system/pattern.hpp"
#include "system/text.hpp"

namespace convlab::opencl {

JobResult run_job(const KernelFile& file, Job job) {
  JobResult result;
  try {
    result.run = job.is_simulated ? simulate(file, job) : run_on_device(file, job, result.device);
    result.buffers = std::move(job.buffers);
  } catch (const Rejection& rejection) {
    result.refusal = rejection.failure;
  }
  return result;
}

Failure build_error(const KernelFile& file, const Job& job, const std::string& log) {
  // PoCL writes "error:" before the place, and adds where a macro was spelled.
  static const Pattern place_second(R"(error: (\S+:\d+:\d+)(?: <[^\n]*?>)?: )");
  Failure failure = first_error(place_second.replace(log, "$1: error: "), file.name);
  if (contains(failure.summary, "half'") && contains(failure.summary, "not allowed")) {
    failure.diagnosis =
        "Without cl_khr_fp16, half is only a type to point to. Load with vload_half, compute in float, and "
        "store with vstore_half.";
  } else if (contains(failure.summary, "is ambiguous")) {
    failure.diagnosis = "A built-in function does not convert its arguments. Cast them all to one type.";
  } else if (contains(failure.summary, "changes address space")) {
    failure.diagnosis =
        "A pointer that names no address space is private. Write global or local in the cast or the "
        "declaration.";
  } else if (contains(failure.summary, "'work_group_") || contains(failure.summary, "'sub_group_")) {
    failure.diagnosis = "That function came with OpenCL 2.0, and this is 1.2. Use barrier, and local memory.";
  } else if (!job.options.empty()) {
    failure.diagnosis = "It was built with " + job.options;
  }
  return failure;
}

}  // namespace convlab::opencl
