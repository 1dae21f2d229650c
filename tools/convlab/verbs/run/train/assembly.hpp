// Puts a work folder's exercises together as one training program.
#pragma once

#include "compiler/module.hpp"
#include "tools/convlab/workbook/workbook.hpp"
#include "train/batch.hpp"

namespace convlab::train {

// The exercises that a run is made of.
struct Members {
  const Exercise* algorithm = nullptr;     // The forward convolution.
  std::vector<const Exercise*> gradients;  // Its backward passes.
  std::vector<const Exercise*> needed;     // All that must pass, those included.
};

// With no `algorithm`, it is the fastest that passes. Throws InputError for one that cannot do the layers.
Members choose_members(const Workbook& workbook, const Model& model, const std::string& algorithm,
                       bool uses_gemm);

// Throws Rejection.
ChildSetup build_trainer(const Workbook& workbook, const Members& members);

// The training computation, and the bytes that it takes on all the threads together.
struct MemoryPlan {
  Plan plan;
  graph::Computation emitted;
  long emitted_bytes = 0;
  long planned_bytes = 0;
  std::string why_not_optimised;
};

// Has autodiff write the backward pass and, if they all pass, chapter 6's exercises optimise it. Throws
// Rejection, graph::BadPass, or InputError if it would take too much memory.
MemoryPlan plan_memory(const Workbook& workbook, Child& trainer, const Model& model, int batch, int threads);

}  // namespace convlab::train
