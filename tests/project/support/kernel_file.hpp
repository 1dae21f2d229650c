// Any OpenCL C, loaded as an exercise's file is.
#pragma once

#include "curriculum/installation.hpp"
#include "opencl/job.hpp"
#include "remote/remote.hpp"
#include "tests/project/support/fixture.hpp"

namespace convlab {

class LoadedKernels {
 public:
  explicit LoadedKernels(const std::string& text) : child_(setup_for(text, pocl_cache_.path())) {}

  opencl::JobResult run(opencl::Job job, bool is_simulated) {
    job.is_simulated = is_simulated;
    return Remote<opencl::JobResult(opencl::Job)>(child_, "job")(job);
  }

  // The last buffer, after a run that must have nothing against it.
  std::string output_of(const opencl::Job& job, bool is_simulated) {
    const opencl::JobResult result = run(job, is_simulated);
    const Failure refusal = result.refusal.value_or(Failure{});
    INFO(refusal.summary << " at line " << refusal.location.line << "\n" << refusal.picture);
    REQUIRE(!result.refusal);
    for (const sim::Finding& finding : result.run.seen.report.findings)
      FAIL("line " << finding.place.line << ": " << finding.message);
    return result.buffers.back().bytes;
  }

  const std::string& printed() const { return child_.last_call().printed; }

 private:
  static ChildSetup setup_for(const std::string& text, const fs::path& pocl_cache) {
    const Recipe recipe{Build::fast, the_course().select_one("requantize").adapter(), {{"kernels.cl", text}}};
    ChildSetup setup = build_module(recipe).child_setup(
        {.cpu_seconds = 600, .wall_seconds = 1000, .memory_bytes = 4096 * mebibyte});
    setup.environment.push_back("POCL_CACHE_DIR=" + pocl_cache.string());
    return setup;
  }

  ScratchFolder pocl_cache_;
  Child child_;
};

}  // namespace convlab
