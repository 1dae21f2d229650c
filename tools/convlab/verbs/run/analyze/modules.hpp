// Builds and calls the two halves of the chapter's program.
#pragma once

#include "06_graph/graph.hpp"
#include "compiler/module.hpp"
#include "curriculum/installation.hpp"
#include "graph/optimiser.hpp"
#include "remote/remote.hpp"
#include "system/input_error.hpp"
#include "tools/convlab/verbs/run/analyze/adapters/calls.hpp"

namespace convlab::graph {

// The analysis is of use before the passes are written, so each is a module of its own.
enum class Half { analysis, passes };

inline std::vector<const Exercise*> exercises_of(Half half, const Course& course) {
  const std::vector<const char*> names =
      half == Half::analysis ? std::vector{"split_points", "variables", "accesses", "checker"}
                             : std::vector{"remove_zeroing", "lifetimes", "merge_variables", "memory_plan"};
  std::vector<const Exercise*> exercises;
  exercises.reserve(names.size());
  for (const char* name : names) exercises.push_back(&course.select_one(std::string("06_graph/") + name));
  return exercises;
}

inline Recipe half_recipe(Half half, const Course& course, const fs::path& work_folder) {
  Recipe recipe = fast_recipe(exercises_of(half, course), work_folder);
  recipe.adapter = course_root() / "tools/convlab/verbs/run/analyze/adapters" /
                   (half == Half::analysis ? "analysis.cpp" : "passes.cpp");
  return recipe;
}

inline Analysis analysed(const Computation& computation, Child& analyser) {
  Analysis analysis = Remote<AnalyseCall>(analyser, "analyse")(computation);
  if (analysis.accesses.size() == computation.commands.size()) return analysis;
  throw InputError(
      "the matrices are cut into too many pieces: the limit is {} variables, and {} accesses to them",
      most_variables, most_accesses);
}

inline Passes remote_passes(Child& analyser, Child& optimiser) {
  return {[&analyser](const Computation& computation) { return analysed(computation, analyser); },
          Remote<decltype(remove_zeroing)>(optimiser, "remove_zeroing"),
          Remote<decltype(lifetimes)>(optimiser, "lifetimes"),
          Remote<decltype(merge_variables)>(optimiser, "merge_variables"),
          Remote<decltype(memory_plan)>(optimiser, "memory_plan")};
}

}  // namespace convlab::graph
